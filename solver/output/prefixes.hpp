// Numbers with units, as people read them.
#pragma once

#include <string>
#include <string_view>

namespace stencilsim {

/// A unit with the SI prefix that suits a magnitude.
struct PrefixedUnit {
  /// Empty for a pure number.
  std::string name;
  /// The size of the prefixed unit in the plain one, such as 1e-6 for µm.
  double size = 1;
};

PrefixedUnit prefixed(std::string_view unit, double magnitude);

/// Formats a value with an SI prefix, as in "1.55 µm".
std::string with_unit(double value, std::string_view unit, int digits = 4);

/// Formats a size with a binary prefix, as in "1.5 GiB".
std::string describe_bytes(double bytes);

}  // namespace stencilsim
