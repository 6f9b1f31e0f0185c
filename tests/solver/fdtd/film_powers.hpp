// Light at normal incidence on flat films, by their transfer matrices.
#pragma once

#include <complex>
#include <vector>

namespace stencilsim::exact {

struct Film {
  std::complex<double> epsilon;
  double thickness;
};

struct FilmPowers {
  double reflected;
  std::vector<double> absorbed;
};

/// The fractions of a wave's power that films in vacuum reflect and absorb. It meets them in their order.
inline FilmPowers film_powers(const std::vector<Film>& films, double wavenumber) {
  constexpr std::complex<double> i(0, 1);
  std::complex<double> e = 1;
  std::complex<double> h = 1;
  std::vector<double> absorbed(films.size());
  for (std::size_t n = films.size(); n-- > 0;) {
    const double leaving = (e * std::conj(h)).real();
    const std::complex<double> index = std::sqrt(films[n].epsilon);
    const std::complex<double> phase = index * wavenumber * films[n].thickness;
    const std::complex<double> behind = e;
    e = e * std::cos(phase) - i * h / index * std::sin(phase);
    h = h * std::cos(phase) - i * behind * index * std::sin(phase);
    absorbed[n] = (e * std::conj(h)).real() - leaving;
  }
  for (double& power : absorbed) power /= std::norm((e + h) / 2.0);
  return {std::norm((e - h) / (e + h)), absorbed};
}

}  // namespace stencilsim::exact
