// The flat layers, normal to y, that the sides of a box cross. They are continued to infinity.
#pragma once

#include <vector>

#include "solver/fdtd/space/placement.hpp"
#include "solver/fdtd/space/stack_row.hpp"

namespace stencilsim::fdtd {

class LayerStack {
 public:
  /// `box` has the indices of the first and the last main points inside. An axis along which it spans the
  /// grid has no faces. Throws, in the name of `keys`, unless its whole edge lies in the same flat layers.
  LayerStack(const Value& keys, const Box& box, std::array<bool, 2> has_faces, const Space& space);

  /// The rows go on for some cells beyond the box, and end in those of the two half-spaces.
  [[nodiscard]] int first_row() const { return first_row_; }
  [[nodiscard]] int row_count() const { return static_cast<int>(kind_of_row_.size()); }
  /// The rows, with each run of equal ones listed once.
  [[nodiscard]] const std::vector<StackRow>& kinds() const { return kinds_; }
  /// The index in kinds() of a row that is counted from the first.
  [[nodiscard]] int kind_of(int row) const { return kind_of_row_[row]; }

  /// The half-space from which a wave comes that travels toward `heading`.
  [[nodiscard]] const StackRow& entrance(Point heading) const {
    return heading[1] >= 0 ? kinds_.front() : kinds_.back();
  }
  /// Whether there is only one material.
  [[nodiscard]] bool is_uniform() const { return is_uniform_; }
  /// Whether the main points along the edge of a box hold nothing but the layers.
  [[nodiscard]] bool is_bare(const Box& box, const Space& space) const;

 private:
  void require_flat_edge(const Value& keys, const Box& box, std::array<bool, 2> has_faces,
                         const Space& space) const;
  /// The first point of `area` that holds something else than the layers.
  [[nodiscard]] std::optional<std::array<int, 2>> find_flaw(const Box& area, const Space& space) const;
  void list_rows(const Space& space);

  /// The layers are those in this column, between these rows.
  int column_;
  int lowest_;
  int highest_;
  int first_row_;
  std::vector<StackRow> kinds_;
  std::vector<int> kind_of_row_;
  bool is_uniform_ = true;
};

/// Whether a side of a box of main points crosses a sheet of pec that lies on a node line. In TE the media at
/// the main points do not show such a sheet.
bool crosses_pec_sheet(const Box& box, const Space& space);

}  // namespace stencilsim::fdtd
