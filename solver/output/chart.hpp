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

/// The columns that hold the powers of waves. Their panels are drawn a second time, in decibels.
struct WavePowers {
  std::vector<std::string> columns = {};
  /// The phase that goes with each, if any. It is left out where its wave is too faint to have one.
  std::vector<std::string> phases = {};
  /// Whether 0 dB is a power of 1, and not the table's largest.
  bool are_ratios = false;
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
  WavePowers powers = {};
  /// Whether traces hold faint echoes behind a strong direct wave, as a radar's do.
  bool has_echoes = false;
};

/// The chart of a monitor that declares none: each column against the first.
Chart plain_chart(const std::vector<std::string>& columns);

/// What to call an axis.
std::string label_of(const ChartAxis& axis);

}  // namespace stencilsim
