#include "solver/fdtd/grid/wording.hpp"

#include <fmt/format.h>

#include "solver/output/prefixes.hpp"

namespace stencilsim::fdtd {

std::string frequency_in_words(double frequency, const Vacuum& vacuum) {
  constexpr int digits = 6;
  if (!vacuum.is_si()) return with_unit(frequency, "1", digits);
  return fmt::format("{} (wavelength {})", with_unit(frequency, "Hz", digits),
                     length_in_words(vacuum.speed / frequency, vacuum));
}

std::string length_in_words(double length, const Vacuum& vacuum, int digits) {
  return with_unit(length, vacuum.is_si() ? "m" : "1", digits);
}

std::string time_in_words(double time, const Vacuum& vacuum) {
  return with_unit(time, vacuum.is_si() ? "s" : "1");
}

}  // namespace stencilsim::fdtd
