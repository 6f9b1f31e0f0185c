#include "solver/cahn_hilliard/stepping.hpp"

#include <fmt/format.h>

#include "solver/case/duration.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// It holds the free energy of PFHub 1 to 0.1 % up to t = 1000.
constexpr double usual_tolerance = 5e-4;

}  // namespace

schema::Key time_key() {
  using namespace schema;
  const Keys own{
      with_default("method", choice({"auto", "rkc", "euler"}, {"etdrk4"}), "auto",
                   "the integrator; auto is rkc"),
      with_default("tolerance", number({}, {.low = 1e-12, .high = 0.1}), fmt::to_string(usual_tolerance),
                   "of the adaptive step, relative to the distance between the phases")};
  return required("time", record(duration_keys() + own), "how long to run, such as {end: 100}");
}

Stepping read_stepping(const Value& time, Diagnostics& diagnostics) {
  const std::optional<double> step = time["step"] ? std::optional(time["step"].number()) : std::nullopt;
  const bool is_euler = time["method"].is("euler");
  const Value& tolerance = time["tolerance"];
  if ((step || is_euler) && tolerance.number() != usual_tolerance) {
    tolerance.warn(diagnostics, "has no effect, since the step is fixed");
  }
  return {is_euler ? "euler" : "rkc", read_end(time, step), step, tolerance.number(), time};
}

}  // namespace stencilsim::cahn_hilliard
