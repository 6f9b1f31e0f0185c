// Quantities in messages, as the user would write them: with a unit if the case has units.
#pragma once

#include <string>

#include "solver/case/formula/units.hpp"

namespace stencilsim::fdtd {

/// Such as "749.5 THz (wavelength 400 nm)".
std::string frequency_in_words(double frequency, const Vacuum& vacuum);
std::string length_in_words(double length, const Vacuum& vacuum, int digits = 6);
std::string time_in_words(double time, const Vacuum& vacuum);

}  // namespace stencilsim::fdtd
