// Single cells that are driven or recorded at every step, inside the engines' launches.
#pragma once

#include <cstdint>

#include "kernels/core/extent.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim {

enum class SiteAction : std::uint8_t {
  add,     ///< field += signal
  set,     ///< field = signal
  record,  ///< tap = field
};

/// A site acts after the last pass that writes its field. A field of a cell may have one that adds, then one
/// that sets, and then any that record.
struct Site {
  int x = 0;
  int y = 0;
  int field = 0;
  SiteAction action = SiteAction::record;
  /// In the table of signals, or of taps.
  int column = 0;
};

/// Device arrays with a row for each step of one advance(). Engines hold them untyped, as SiteTables<void>.
template <class Real>
struct SiteTables {
  const Real* signals = nullptr;
  int signal_count = 0;
  Real* taps = nullptr;
  int tap_count = 0;

  /// Returns the field's value after the site has acted.
  template <class Value>
  [[nodiscard]] Value apply(const Site& site, int step, Value value) const {
    if (site.action == SiteAction::record) {
      static_cast<Value*>(taps)[std::int64_t{step} * tap_count + site.column] = value;
      return value;
    }
    const Value signal = static_cast<const Value*>(signals)[std::int64_t{step} * signal_count + site.column];
    return (site.action == SiteAction::add ? value : Value{0}) + signal;
  }
};

/// Records whole fields over an area, at the end of every few steps. They have to cover the grid, and to be
/// among those that may have sites.
struct AreaTaps {
  /// An area's x and width are multiples of this.
  static constexpr int alignment = 4;

  /// A device array, by [sample][field][row][column]; null if nothing is to be recorded.
  void* samples = nullptr;
  /// In stored cells.
  Region area = {};
  /// A bit for each field.
  unsigned fields = 0;
  /// The first sample follows this step, counted as in the SiteTables.
  int first_step = 0;
  int stride = 1;

  [[nodiscard]] STENCILSIM_INLINE int samples_before(int step) const {
    return step <= first_step ? 0 : ceil_div(step - first_step, stride);
  }
};

}  // namespace stencilsim
