#include "solver/case/schema/duration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/schema/schedule.hpp"

namespace stencilsim {
namespace {

constexpr double max_steps = 1e14;

}  // namespace

schema::Keys duration_keys() {
  using namespace schema;
  return {optional("end", number(dimension::time, positive), "The time at which the run ends."),
          optional("steps", integer(1, max_steps),
                   "The number of time steps to take, in place of end. A phase field needs step beside it."),
          optional("step", number(dimension::time, positive),
                   "A fixed time step, in place of the automatic one.")};
}

double read_end(const Value& time, std::optional<double> step) {
  const Value* given = time.one_of({"end", "steps"});
  if (given == nullptr) time.fail("needs end or steps");
  if (given->key() == "steps") {
    if (!step) given->fail("needs time.step beside it; or give time.end");
    return given->number() * *step;
  }
  if (step && given->number() / *step > max_steps) {
    given->fail(fmt::format("takes {:.3g} steps of {:.3g}, which no run can finish; check its unit",
                            given->number() / *step, *step));
  }
  return given->number();
}

std::int64_t steps_to_reach(double time, double step) {
  const double exact = time / step;
  return static_cast<std::int64_t>(std::ceil(exact - std::min(time_tolerance * exact, 0.25)));
}

}  // namespace stencilsim
