// What `check` says of a mixture.
#include <fmt/format.h>

#include "solver/cahn_hilliard/physics/advice.hpp"
#include "solver/cahn_hilliard/run_plan.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

std::string describe_interfaces(const Scales& scales) {
  if (!scales.phases()) return "there is one phase, and so no interface to resolve";
  return fmt::format("an interface is {:.1f} cells wide",
                     scales.phases()->interface_width / widest_spacing(scales.physics().mesh));
}

/// Formats c with enough digits to tell a phase from the end of its range.
std::string describe_composition(double c, const Scales& scales) {
  const Range range = scales.physics().energy.range;
  const double scale = std::min({c - range.low, range.high - c, scales.wells().width()});
  const double digits = 4 + std::ceil(std::log10(std::abs(c) / scale));
  return fmt::format("{:.{}g}", c, static_cast<int>(std::fmin(std::fmax(digits, 4), 15)));
}

std::vector<std::pair<std::string, std::string>> describe_phases(const Scales& scales) {
  if (!scales.phases()) return {{"phases", "one: the mixture does not separate"}};
  const Phases& phases = *scales.phases();
  const auto text = [&](double c) { return describe_composition(c, scales); };
  std::string spinodal;
  for (const auto [low, high] : find_spinodal(scales.physics().energy, phases))
    spinodal += fmt::format("{} from {} to {}", spinodal.empty() ? "c" : ", and", text(low), text(high));
  return {{"phases", fmt::format("c = {} and {}", text(phases.values.low), text(phases.values.high))},
          {"spinodal", spinodal.empty() ? "none" : spinodal},
          {"tension", fmt::format("{:.4g}, the energy of a flat interface per {}", phases.tension,
                                  scales.physics().mesh.z ? "area" : "length")}};
}

}  // namespace

Estimate estimate_mixture(const Setup& setup, Precision precision, const Window& window,
                          const Device& device) {
  Diagnostics remarks;
  const RunPlan plan(setup, precision, device, remarks);
  return {describe_stepping(plan.stepping),
          describe_interfaces(plan.scales),
          plan.device_bytes,
          GridPlan::bytes_of_field(plan.grid.mesh, precision, device) *
              (plan.stepping.method == "etdrk4" ? 2 : 1),
          remarks,
          plan.initial.plane("c", window),
          describe_phases(plan.scales)};
}

}  // namespace stencilsim::cahn_hilliard
