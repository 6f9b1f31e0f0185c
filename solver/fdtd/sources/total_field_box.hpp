// Where a plane wave's total-field/scattered-field (TF/SF) box lies on the grid.
#pragma once

#include <vector>

#include "solver/fdtd/space/placement.hpp"

namespace stencilsim::fdtd {

class TotalFieldBox {
 public:
  /// A main point just inside the TF/SF boundary, with its partner outside.
  struct Crossing {
    int axis;
    int inward;
    int across;
    int along;
  };

  /// Reads `min`, `max` and `angle`.
  TotalFieldBox(const Value& keys, const Space& space);

  /// The unit vector along which the wave travels.
  [[nodiscard]] Point heading() const { return heading_; }
  /// The case's box, in cells.
  [[nodiscard]] const Box& asked() const { return asked_; }
  /// The total-field region, in indices of main points.
  [[nodiscard]] const Box& points() const { return points_; }
  /// A box that spans the grid from side to side has no faces there, if the wave fits those sides.
  [[nodiscard]] bool has_faces(int axis) const;

  /// The corner of a box that the wave reaches first (1) or last (−1).
  [[nodiscard]] Point corner_of(const Box& box, double sign) const;
  /// The corner of the case's box at which E is the waveform, in indices of main points.
  [[nodiscard]] Point origin() const;

  [[nodiscard]] const std::vector<Crossing>& crossings() const { return crossings_; }
  [[nodiscard]] YeePoint main_point(const Crossing& crossing) const;
  [[nodiscard]] YeePoint partner_point(const Crossing& crossing) const;
  /// The one material all along the edge, if there is such and it has neither losses nor poles.
  [[nodiscard]] std::optional<Medium> clear_medium() const;

 private:
  void add_faces(const Value& keys, int axis);

  const Space& space_;
  Point heading_;
  Box asked_;
  Box points_{};
  std::vector<Crossing> crossings_;
};

}  // namespace stencilsim::fdtd
