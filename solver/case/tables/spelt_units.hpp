// Units as people and instruments spell them in data files, which do not keep to SI's symbols and letter
// case.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "solver/case/formula/units.hpp"

namespace stencilsim {

/// What a column measures, which settles whether A is the ampere or the ångström.
enum class UnitKind : std::uint8_t {
  time,
  spectrum,  ///< a length, a frequency or a wavenumber
  signal,    ///< amperes or volts, also per length or per area
};

inline constexpr Dimension wavenumber{.length = -1};

/// Parses a freely spelt unit, such as "µsec", "Angstroms", "cm^-1", "kV/cm" or "milliamps".
std::optional<Unit> unit_spelt(std::string_view text, UnitKind kind);
bool is_spelt_unit(std::string_view text);

/// Whether a text says that there is no unit, as "a.u." and "-" do.
bool says_no_unit(std::string_view text);
/// Whether a unit is a percentage, such as "%", "percent" or "at.%".
bool is_percent(std::string_view text);
/// Whether a text is a plausible unit for this kind of column that is not converted, such as "minutes" or
/// "dBm".
bool is_foreign_unit(std::string_view text, UnitKind kind);

}  // namespace stencilsim
