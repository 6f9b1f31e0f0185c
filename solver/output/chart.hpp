// How a monitor's table is shown: in its picture, and in the few lines at the end of a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stencilsim {

/// Columns that share an axis.
struct ChartAxis {
  std::vector<std::string> columns;
  /// The unit without an SI prefix; "1" for a pure number.
  std::string unit = "1";
  /// Only a wish: the axis stays linear if the values do not suit a logarithm.
  bool logarithmic = false;
  /// Default: the first column's name.
  std::string label = {};
};

struct Chart {
  enum class Kind : std::uint8_t {
    /// Curves, whose last values matter.
    history,
    /// Curves, whose peaks matter. A sweep over one key makes an image of them.
    trace,
    /// Curves, whose ranges matter.
    spectrum,
    /// Polar curves, with x in degrees.
    pattern,
    /// Each row is a point of its own.
    modes
  };

  Kind kind = Kind::spectrum;
  ChartAxis x = {};
  /// The panels lie one above the other.
  std::vector<ChartAxis> panels = {};
  /// There is a curve for each value of this column.
  std::optional<ChartAxis> family = {};
};

/// The chart of a monitor that declares none: each column against the first.
Chart plain_chart(const std::vector<std::string>& columns);

/// What to call an axis.
std::string label_of(const ChartAxis& axis);

}  // namespace stencilsim
