#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stencilsim {

/// Powers of the metre, the second and the siemens.
struct Dimension {
  double length = 0;
  double time = 0;
  double conductance = 0;

  friend constexpr bool operator==(const Dimension&, const Dimension&) = default;
  friend constexpr Dimension operator*(Dimension a, Dimension b) {
    return {a.length + b.length, a.time + b.time, a.conductance + b.conductance};
  }
  [[nodiscard]] constexpr Dimension to_the(double power) const {
    return {length * power, time * power, conductance * power};
  }
  /// The dimension in words, such as "a length".
  [[nodiscard]] std::string describe() const;
};

namespace dimension {
inline constexpr Dimension none{};
inline constexpr Dimension length{.length = 1};
inline constexpr Dimension time{.time = 1};
inline constexpr Dimension frequency{.time = -1};
inline constexpr Dimension conductivity{.length = -1, .conductance = 1};
}  // namespace dimension

struct Unit {
  Dimension dimension;
  double factor = 1;
  int power_of_ten = 0;

  /// Converts with a single rounding where it can, so that `50 nm` is the same number as 5e-8.
  [[nodiscard]] double to_si(double value) const;
};

std::optional<Unit> find_unit(std::string_view word);

/// The constants of free space, in the case's units.
struct Vacuum {
  double speed = 1;
  double permeability = 1;

  [[nodiscard]] constexpr double permittivity() const { return 1 / (permeability * speed * speed); }
  [[nodiscard]] constexpr bool is_si() const { return speed != 1; }
};

/// The values of CODATA 2018.
inline constexpr Vacuum si_vacuum{299792458.0, 1.25663706212e-6};

}  // namespace stencilsim
