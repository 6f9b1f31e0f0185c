// Compiled in place of nlopt_ascent.cpp when NLopt is not found.
#include <stdexcept>

#include "solver/design/ascent.hpp"

namespace stencilsim::design {

bool can_ascend() { return false; }

void ascend(std::vector<double> /*start*/, int /*evaluations*/, Landscape /*landscape*/) {
  throw std::logic_error("this build has no NLopt");
}

}  // namespace stencilsim::design
