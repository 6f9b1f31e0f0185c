#include "solver/fdtd/recording/phase_table.hpp"

#include <algorithm>

namespace stencilsim::fdtd {
namespace {

constexpr std::int64_t most_turns = 1 << 16;
constexpr std::int64_t largest_group = 32;

}  // namespace

PhaseTable::PhaseTable(const FourierSampling& sampling)
    : sampling_(sampling),
      group_(static_cast<int>(
          std::clamp<std::int64_t>(most_turns / (1 + std::ssize(sampling.frequencies)), 1, largest_group))) {
  for (int i = 0; i < group_; ++i) sampling.add_turns(std::int64_t{i} * sampling.stride, 1, turns_);
}

void PhaseTable::add_phases(std::int64_t step, std::vector<Phasor>& phases) {
  const std::int64_t in_group = step / sampling_.stride % group_;
  if (const std::int64_t first = step - in_group * sampling_.stride; first != first_step_) {
    first_step_ = first;
    at_first_step_.clear();
    sampling_.add_turns(first, 1, at_first_step_);
  }
  const double weight = sampling_.weight_at(step);
  const Phasor* turn = &turns_[in_group * at_first_step_.size()];
  for (const auto [re, im] : at_first_step_) {
    phases.push_back({weight * (re * turn->re - im * turn->im), weight * (re * turn->im + im * turn->re)});
    ++turn;
  }
}

}  // namespace stencilsim::fdtd
