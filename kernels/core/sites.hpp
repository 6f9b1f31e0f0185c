// Single cells that are driven or recorded at every step, inside the engines' launches.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/slab.hpp"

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

/// Device arrays with a row for each step of one advance().
template <class Real>
struct SiteTables {
  const Real* signals = nullptr;
  int signal_count = 0;
  Real* taps = nullptr;
  int tap_count = 0;

  /// Returns the field's value after the site has acted.
  [[nodiscard]] STENCILSIM_INLINE Real apply(const Site& site, int step, Real value) const {
    if (site.action == SiteAction::record) {
      taps[std::int64_t{step} * tap_count + site.column] = value;
      return value;
    }
    const Real signal = signals[std::int64_t{step} * signal_count + site.column];
    return (site.action == SiteAction::add ? value : Real{0}) + signal;
  }
};

/// Those that a slab needs, at its stored rows. It drives every copy of a cell, and records only its own.
std::vector<Site> sites_in(const Slab& slab, const std::vector<Site>& sites);

/// A grid's sites, in the order in which they act.
class SiteIndex {
 public:
  SiteIndex(Extent extent, std::vector<Site> sites);

  [[nodiscard]] const std::vector<Site>& all() const { return sites_; }

  /// The sites of a tile, row by row, at its unwrapped coordinates. It drives every image of a cell that it
  /// computes, and records only the cells that it owns.
  [[nodiscard]] std::vector<Site> for_tile(Region computed, Region owned) const;

 private:
  Extent extent_;
  std::vector<Site> sites_;
};

}  // namespace stencilsim
