#include "solver/fdtd/sources/total_field_box.hpp"

#include <cmath>

#include "solver/fdtd/space/layer_stack.hpp"

namespace stencilsim::fdtd {

TotalFieldBox::TotalFieldBox(const Value& keys, const Space& space)
    : space_(space), heading_(direction(keys["angle"].number())), asked_(read_box(keys, space.mesh())) {
  for (int axis = 0; axis < 2; ++axis) {
    const double offset = offset_of(space.main().lattice[axis]);
    points_[axis] = {std::ceil(asked_[axis].low - offset), std::floor(asked_[axis].high - offset)};
    if (points_[axis].low > points_[axis].high) keys["max"].fail("leaves less than a cell inside the box");
    if (!has_faces(axis)) {
      points_[axis] = {0, space.grid.lines[axis].points() -
                              (space.polarization->is_tm() || space.mesh().axes[axis].periodic ? 1.0 : 2.0)};
    }
  }
  for (int axis = 0; axis < 2; ++axis) add_faces(keys, axis);
}

bool TotalFieldBox::has_faces(int axis) const {
  return heading_[axis] != 0 || asked_[axis].low != 0 ||
         asked_[axis].high != space_.mesh().axes[axis].cells || !space_.fits_plane_wave(axis);
}

void TotalFieldBox::add_faces(const Value& keys, int axis) {
  if (!has_faces(axis) && space_.grid.bloch.wave_vector[axis] != 0)
    keys.fail("has a box across an axis with a 'bloch' phase, which its wave lacks; give from, to and "
              "direction in its place");
  if (!has_faces(axis)) return;
  const YeeLine& line = space_.grid.lines[axis];
  const double offset = offset_of(space_.main().lattice[axis]);
  for (const auto& [across, inward] : {std::pair{points_[axis].low, 1}, {points_[axis].high, -1}}) {
    const double outside = across + offset - inward / 2.0;
    if (outside <= 0 || outside >= line.axis.cells || line.depth(outside) > 0) {
      keys[inward > 0 ? "min" : "max"].fail("puts an edge of the plane wave's box in the absorber (pml) "
                                            "or on the grid's side; move it inward");
    }
    for (auto along = static_cast<int>(points_[1 - axis].low); along <= points_[1 - axis].high; ++along)
      crossings_.push_back({axis, inward, static_cast<int>(across), along});
  }
}

Point TotalFieldBox::corner_of(const Box& box, double sign) const {
  return {sign * heading_[0] >= 0 ? box[0].low : box[0].high,
          sign * heading_[1] >= 0 ? box[1].low : box[1].high};
}

Point TotalFieldBox::origin() const {
  const Point offset = offset_of(space_.main().lattice);
  const Point corner = corner_of(asked_, 1);
  return {corner[0] - offset[0], corner[1] - offset[1]};
}

YeePoint TotalFieldBox::main_point(const Crossing& crossing) const {
  return space_.point(space_.main(), crossing.axis, crossing.across, crossing.along);
}

YeePoint TotalFieldBox::partner_point(const Crossing& crossing) const {
  const int across = space_.polarization->partner_index(crossing.across, crossing.inward > 0 ? 0 : 1);
  return space_.point(space_.polarization->partner(crossing.axis), crossing.axis, across, crossing.along);
}

std::optional<Medium> TotalFieldBox::clear_medium() const {
  if (has_faces(0) && crosses_pec_sheet(points_, space_)) return std::nullopt;
  std::vector<YeePoint> border;
  for (const Crossing& crossing : crossings_)
    border.insert(border.end(), {main_point(crossing), partner_point(crossing)});
  return space_.clear_medium(border);
}

}  // namespace stencilsim::fdtd
