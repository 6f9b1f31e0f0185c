// What the headings in a table of optical constants stand for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/tables/csv_heading.hpp"

namespace stencilsim::fdtd {

enum class Optical : std::uint8_t {
  unknown,
  wavelength,
  frequency,  ///< also as an energy or a wavenumber
  angular_frequency,
  spectrum,  ///< any of these, known only by its unit
  n,
  k,
  e1,
  e2,
  other,  ///< known to be none of these, as Psi or a reflectance is
};

constexpr bool is_spectral(Optical quantity) {
  return quantity >= Optical::wavelength && quantity <= Optical::spectrum;
}

constexpr bool is_constant(Optical quantity) { return quantity >= Optical::n && quantity <= Optical::e2; }

Optical quantity_of(const CsvHeading& heading);

/// The n, k, e1 and e2 that a title or a comment names, in its order: "nk", "e1e2", "# eV eps' eps''".
std::vector<Optical> constants_named_in(std::string_view remark);

}  // namespace stencilsim::fdtd
