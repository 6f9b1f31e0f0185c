#include "solver/models.hpp"

#include "solver/cahn_hilliard/problem.hpp"
#include "solver/equations/problem.hpp"
#include "solver/fdtd/problem.hpp"

namespace stencilsim {

std::vector<ModelKind> models() {
  return {fdtd::model_kind(), cahn_hilliard::model_kind(), equations::model_kind()};
}

}  // namespace stencilsim
