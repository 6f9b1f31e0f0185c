#include <nlopt.h>

#include <exception>
#include <memory>
#include <new>

#include "solver/design/ascent.hpp"

namespace stencilsim::design {
namespace {

struct Climb {
  Landscape landscape;
  int evaluations_left;
  nlopt_opt optimizer;
  std::exception_ptr failure = {};
};

/// NLopt is written in C, so no exception may pass through it. It may also call again after being stopped.
double evaluate_for_nlopt(unsigned size, const double* point, double* gradient, void* data) {
  Climb& climb = *static_cast<Climb*>(data);
  double value = 0;
  try {
    std::vector<double> unwanted(gradient == nullptr ? size : 0);
    if (!climb.failure && climb.evaluations_left > 0)
      value = climb.landscape({point, size}, {gradient == nullptr ? unwanted.data() : gradient, size});
  } catch (...) {
    climb.failure = std::current_exception();
  }
  if (--climb.evaluations_left <= 0 || climb.failure) nlopt_force_stop(climb.optimizer);
  return value;
}

}  // namespace

bool can_ascend() { return true; }

void ascend(std::vector<double> start, int evaluations, Landscape landscape) {
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimizer(
      nlopt_create(NLOPT_LD_LBFGS, static_cast<unsigned>(start.size())), nlopt_destroy);
  if (!optimizer) throw std::bad_alloc();
  Climb climb{std::move(landscape), evaluations, optimizer.get()};
  nlopt_set_lower_bounds1(optimizer.get(), 0);
  nlopt_set_upper_bounds1(optimizer.get(), 1);
  // The default depends on the number of variables, and is small for many.
  nlopt_set_vector_storage(optimizer.get(), 20);
  nlopt_set_max_objective(optimizer.get(), evaluate_for_nlopt, &climb);
  double best = 0;
  // Any other failure only means that it got no further.
  if (nlopt_optimize(optimizer.get(), start.data(), &best) == NLOPT_OUT_OF_MEMORY) throw std::bad_alloc();
  if (climb.failure) std::rethrow_exception(climb.failure);
}

}  // namespace stencilsim::design
