#include "solver/fdtd/grid/wording.hpp"

#include <fmt/format.h>

#include "solver/output/prefixes.hpp"

namespace stencilsim::fdtd {

std::string frequency_in_words(double frequency, const Vacuum& vacuum) {
  constexpr int digits = 6;
  return fmt::format("{} (wavelength {})", with_unit(frequency, vacuum.is_si() ? "Hz" : "1", digits),
                     length_in_words(vacuum.speed / frequency, vacuum, digits));
}

std::string length_in_words(double length, const Vacuum& vacuum, int digits) {
  return with_unit(length, vacuum.is_si() ? "m" : "1", digits);
}

}  // namespace stencilsim::fdtd
