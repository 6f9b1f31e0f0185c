// The waves that cross a line at one frequency: what one-way sources launch, and ports measure.
#pragma once

#include <optional>
#include <vector>

#include "solver/fdtd/sources/known_modes.hpp"
#include "solver/fdtd/space/placement.hpp"

namespace stencilsim::fdtd {

/// The highest order of a mode that may be asked for.
inline constexpr int max_mode_order = 100;

/// The row of main points nearest to a line, and their partners on one side. Losses are disregarded.
class Guide {
 public:
  /// `side` is 1 for the partners toward +x or +y, and −1 for the others.
  Guide(const Section& section, int side, const Space& space, double frequency);

  /// The same line, across a guide that has this slope().
  [[nodiscard]] Guide tilted(double slope) const;

  /// Throws unless the line has points, and room on both sides.
  void check(const Value& keys) const;

  [[nodiscard]] const Space& space() const { return space_; }
  /// The axis that the line crosses.
  [[nodiscard]] int axis() const { return axis_; }
  [[nodiscard]] int side() const { return side_; }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] double frequency() const { return frequency_; }
  /// The distance from the row to the line, in cells.
  [[nodiscard]] double line_offset() const { return line_offset_; }
  /// How far the guide moves along the line for each length toward +axis. The modes are those of the guide's
  /// own cross-section, at the places where the row's points lie in it.
  [[nodiscard]] double slope() const { return slope_; }
  /// The distance between the row's points, measured across the guide.
  [[nodiscard]] double pitch() const { return line_.axis.spacing / std::hypot(1, slope_); }

  /// Main point i of this row, or of the row `rows_on` further along the axis.
  [[nodiscard]] YeePoint main(int i, int rows_on = 0) const;
  [[nodiscard]] YeePoint partner(int i) const { return partner(i, side_); }
  [[nodiscard]] std::vector<YeePoint> points() const;
  /// The part of a point's cell that lies on the grid.
  [[nodiscard]] double share(int i) const;
  /// A point's weight in the product under which modes are orthogonal; 0 where the main field is held at 0.
  [[nodiscard]] double weight(int i) const;

  [[nodiscard]] bool spans_period() const { return line_.axis.periodic && count_ == line_.points(); }
  /// Whether a mode must have faded at this end (0 or 1), since no wall holds it.
  [[nodiscard]] bool is_open(int end) const;
  /// See within_walls().
  [[nodiscard]] Interval span_within_walls() const;
  /// Whether the material is the same all along the line.
  [[nodiscard]] bool is_uniform() const;
  /// K² of a plane wave in the material at a point.
  [[nodiscard]] double light_line(int i) const;

  /// The first `count` guided modes from the fundamental on, or as many as there are.
  [[nodiscard]] std::vector<Mode> modes(int count, KnownModes* known = nullptr) const;
  /// The K² that a mode's profile has here (its Rayleigh quotient). An error in the profile enters at second
  /// order.
  [[nodiscard]] double wavenumber_squared_of(const Mode& mode) const;
  [[nodiscard]] bool cuts_off_tails(const Mode& mode) const;
  /// Whether over 1 % of a mode lies where Im ε exceeds |Re ε|. The modes are those of Re ε.
  [[nodiscard]] bool meets_strong_losses(const Mode& mode) const;
  /// The plane wave of a diffraction order across a uniform line, if that order propagates.
  [[nodiscard]] std::optional<Mode> plane_wave(int order) const;
  /// The frequency at which an order runs along a uniform line.
  [[nodiscard]] double grazing_frequency(int order) const;

  /// The partner over the main field, in a wave whose K along the axis is `wavenumber`.
  [[nodiscard]] double admittance(int i, double wavenumber) const;
  /// The main field of a plane wave whose E is 1.
  [[nodiscard]] double main_per_electric() const;
  /// How far a mode's phase advances in half a cell.
  [[nodiscard]] double half_cell_phase(const Mode& mode) const;
  /// A mode's time-averaged power per length along z, in the direction in which its phase travels.
  [[nodiscard]] double power(const Mode& mode) const;

  /// 1/ε or 1/μ at a partner's point, for the field across a tilted guide.
  [[nodiscard]] double transverse_compliance(const YeePoint& point) const;
  /// The coupling between point i and the point before it: the compliance for the field along the guide, over
  /// the square of the pitch.
  [[nodiscard]] double link(int i) const;

 private:
  [[nodiscard]] YeePoint partner(int i, int side) const;
  /// 1/ε or 1/μ; 0 for an E in metal.
  [[nodiscard]] double compliance(const YeePoint& point) const;
  /// On a uniform line, the ε along it over the ε across it.
  [[nodiscard]] double ellipticity() const;
  /// The compliance for the field along a tilted guide, at the point between main point i and the one before
  /// it.
  [[nodiscard]] double longitudinal_compliance(const YeePoint& point, int i) const;
  /// The diagonal and the off-diagonal entry of the tensor 1/ε at a point of E.
  [[nodiscard]] std::array<double, 2> compliances(const YeePoint& point) const;
  /// Whether metal parts point i from the one before it.
  [[nodiscard]] bool is_wall(int i) const;
  [[nodiscard]] CrossSection cross_section() const;
  /// The wavenumber of a diffraction order along the line, in cycles per length.
  [[nodiscard]] double cycles_along(int order) const;
  [[nodiscard]] int end_point(int end) const { return end == 0 ? 0 : count_ - 1; }
  [[nodiscard]] double spacing_across() const { return space_.mesh().axes[axis_].spacing; }

  const Space& space_;
  int axis_;
  int side_;
  const YeeLine& line_;
  double frequency_;
  double omega_;
  int across_;
  double line_offset_;
  int first_;
  int count_;
  double slope_ = 0;
};

/// The part of a line that a guide with metal walls takes up. The open space beyond a wall is no cladding.
Section within_walls(Section section, const Space& space, double frequency);

}  // namespace stencilsim::fdtd
