#include "solver/fdtd/sources/known_modes.hpp"

#include <algorithm>

namespace stencilsim::fdtd {

std::vector<Mode> KnownModes::solve(const CrossSection& section, const ModeSearch& search) {
  constexpr std::size_t most_numbers = 1 << 22;
  std::vector<double> key{search.top,
                          search.above,
                          search.below,
                          1.0 * search.count,
                          section.ring_phase.real(),
                          section.ring_phase.imag()};
  for (const std::vector<double>* part : {&section.links, &section.potentials, &section.weights})
    key.insert(key.end(), part->begin(), part->end());
  // A NaN has no place in the keys' order.
  if (std::ranges::any_of(key, [](double number) { return std::isnan(number); }))
    return solve_modes(section, search);
  if (const std::scoped_lock guard(mutex_); solved_.contains(key)) return solved_[key];

  std::vector<Mode> modes = solve_modes(section, search);
  if (const std::scoped_lock guard(mutex_); numbers_kept_ < most_numbers) {
    numbers_kept_ += key.size() + 2 * modes.size() * section.weights.size();
    solved_.emplace(std::move(key), modes);
  }
  return modes;
}

}  // namespace stencilsim::fdtd
