#include "solver/fdtd/grid/clock.hpp"

#include <fmt/format.h>

#include "solver/case/schema/duration.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr double usual_courant = 0.99;

double read_step(const Value& time, StepLimits limits, Diagnostics& diagnostics) {
  const Value& step = time["step"];
  const Value& courant = time["courant"];
  if (!step) return courant.number() * limits.accurate;
  if (courant.number() != usual_courant)
    courant.warn(diagnostics, "has no effect, since time.step fixes the step");
  if (step.number() > limits.stable * (1 + 1e-12)) {
    step.fail(
        fmt::format("is unstable: the limit for this grid and these materials is {:.7g}", limits.stable));
  }
  return step.number();
}

}  // namespace

Timeline Clock::timeline() const {
  return {{asked_end, time_at(steps)},
          [clock = *this](double time) { return clock.time_at(clock.nearest_step(time)); }};
}

schema::Key time_key() {
  using namespace schema;
  return required(
      "time",
      record(duration_keys() +
             Keys{with_default("courant", number({}, {.low = 0, .high = 1, .low_excluded = true}),
                               fmt::format("{}", usual_courant),
                               "The time step, as a fraction of the stability (CFL) limit."),
                  optional("decay", number({}, {.low = 0, .high = 1, .low_excluded = true}),
                           "Ends the run once the sources are off and the spectra have converged; without "
                           "spectra, once the energy has fallen to this fraction of its peak.")}),
      "How long to run, such as {end: 3 ns} or {steps: 1000}.");
}

Clock read_clock(const Value& time, StepLimits limits, Diagnostics& diagnostics) {
  const double step = read_step(time, limits, diagnostics);
  const double end = read_end(time, step);
  return {step, time["steps"] ? time["steps"].integer() : steps_to_reach(end, step), end,
          time["decay"] ? time["decay"].number() : 0};
}

}  // namespace stencilsim::fdtd
