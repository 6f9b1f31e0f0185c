#include "solver/phase_field/stepping/stepping.hpp"

#include <fmt/format.h>

#include "solver/case/schema/duration.hpp"

namespace stencilsim::phase_field {
namespace {

/// The default tolerance. It keeps the free energies of the benchmarks PFHub 1 and 2 within about 0.1 %.
constexpr double usual_tolerance = 5e-4;

}  // namespace

schema::Key time_key(const std::vector<std::string>& methods, const std::string& scale) {
  using namespace schema;
  const Keys own{
      with_default("method", choice(methods), "auto",
                   "The time integrator; auto picks the fastest one that applies."),
      with_default("tolerance", number({}, {.low = 1e-12, .high = 0.1}), fmt::format("{}", usual_tolerance),
                   fmt::format("The error allowed in each adaptive step, relative to {}.", scale))};
  return required("time", record(duration_keys() + own),
                  "How long to run and how to step, such as {end: 100}.");
}

Stepping read_stepping(const Value& time) {
  const std::optional<double> step = time["step"] ? std::optional(time["step"].number()) : std::nullopt;
  return {time["method"].text(), read_end(time, step), step, time["tolerance"].number(), time};
}

std::string describe_stepping(const Stepping& stepping) {
  if (!stepping.step) {
    return fmt::format("{}, by {}, to t = {:.6g}",
                       stepping.method == "euler" ? "half of the stable one" : "adaptive", stepping.method,
                       stepping.end);
  }
  return fmt::format("{:.4g}, by {}; about {:.0f} steps to t = {:.6g}", *stepping.step, stepping.method,
                     stepping.end / *stepping.step, stepping.end);
}

bool has_fixed_step(const Stepping& stepping, bool is_noisy) {
  return stepping.step || is_noisy || stepping.method == "euler";
}

void check_stepping(const Stepping& stepping, bool is_noisy, Diagnostics& diagnostics) {
  const Value& method = stepping.keys["method"];
  if (is_noisy && !method.is("auto") && !method.is("euler"))
    method.fail(fmt::format("'{}' does not work with thermal_noise; use euler", stepping.method));
  if (has_fixed_step(stepping, is_noisy) && stepping.tolerance != usual_tolerance)
    stepping.keys["tolerance"].warn(diagnostics, "has no effect, since the step is fixed");
}

}  // namespace stencilsim::phase_field
