#include "solver/fdtd/media/medium.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stencilsim::fdtd {

std::complex<double> Medium::permittivity(double frequency, const Vacuum& vacuum) const {
  return Permittivity{epsilon, conductivity, {poles.begin(), poles.end()}}.at(frequency,
                                                                              vacuum.permittivity());
}

bool Medium::resembles(const Medium& other) const {
  const auto near = [](double a, double b) { return a == b || std::abs(a - b) <= 1e-3 * std::min(a, b); };
  const auto is_alike = [&](Pole a, const Pole& b) {
    return near(std::exchange(a.strength, b.strength), b.strength) && a == b;
  };
  const bool is_like_crystal = near(epsilon_across, other.epsilon_across) &&
                               (!has_crystal() || std::abs(coupling - other.coupling) * epsilon <= 1e-3);
  return is_like_crystal && near(epsilon, other.epsilon) && near(mu, other.mu) &&
         near(conductivity, other.conductivity) && near(open, other.open) &&
         std::ranges::equal(poles, other.poles, is_alike) &&
         material->is_perfect_conductor == other.material->is_perfect_conductor;
}

}  // namespace stencilsim::fdtd
