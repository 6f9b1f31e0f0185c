#include "solver/fdtd/space/layer_stack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

/// An interface at a face of the box mixes the rows beside it, so the half-space is sought up to this far
/// out.
constexpr int half_space_search = 4;
/// The rows reach this far beyond the box, so that the last two at either end are the half-space's.
constexpr int spare_rows = half_space_search + 2;

/// The first row beyond `face` that is like the one before it.
int half_space_row(const Space& space, int column, int face, int outward) {
  const auto row = [&](int beyond) { return StackRow::read(space, column, face + outward * beyond); };
  int beyond = 1;
  while (beyond < half_space_search && !row(beyond).resembles(row(beyond - 1), space)) ++beyond;
  return face + outward * beyond;
}

/// The part of a box at one of its faces (0: low, 1: high), and the points up to `outside` beyond it.
Box strip_at_face(Box box, int axis, int side, int outside) {
  box[axis] = side == 0 ? Interval{box[axis].low - outside, box[axis].low}
                        : Interval{box[axis].high, box[axis].high + outside};
  return box;
}

}  // namespace

LayerStack::LayerStack(const Value& keys, const Box& box, std::array<bool, 2> has_faces, const Space& space)
    : column_(static_cast<int>(box[0].low)),
      lowest_(half_space_row(space, column_, static_cast<int>(box[1].low), -1)),
      highest_(half_space_row(space, column_, static_cast<int>(box[1].high), 1)),
      first_row_(static_cast<int>(box[1].low) - spare_rows),
      kind_of_row_(static_cast<int>(box[1].high) + spare_rows + 1 - first_row_) {
  // Without sides, what lies between two faces in one material is a scatterer, even if it is flat.
  if (!has_faces[0] &&
      StackRow::read(space, column_, lowest_).resembles(StackRow::read(space, column_, highest_), space))
    highest_ = lowest_;
  require_flat_edge(keys, box, has_faces, space);
  list_rows(space);
}

void LayerStack::require_flat_edge(const Value& keys, const Box& box, std::array<bool, 2> has_faces,
                                   const Space& space) const {
  const auto place = [&](int x, int y) { return space.grid.position(space.main().lattice, x, y); };
  for (int face = 0; face < 4; ++face) {
    const int axis = face / 2;
    const auto flaw =
        has_faces[axis] ? find_flaw(strip_at_face(box, axis, face % 2, 1), space) : std::nullopt;
    if (!flaw) continue;
    const auto [x, y] = *flaw;
    const std::string expected = StackRow::read(space, column_, y).material;
    const std::string found = StackRow::read(space, x, y).material;
    keys.fail(fmt::format(
        "needs the same flat layers all along the edge of its box, but its sides differ at y = {:.6g}: {} "
        "lies at x = {:.6g}, and {} at x = {:.6g}. Only layers that are normal to y may cross the edge",
        place(x, y)[1], in_quotes(expected), place(column_, y)[0],
        found == expected ? "an interface or another permittivity" : in_quotes(found), place(x, y)[0]));
  }
  for (int y = lowest_; y <= highest_; ++y) {
    const StackRow row = StackRow::read(space, column_, y);
    if (has_faces[0] && row.is_slanted) {
      keys.fail(
          fmt::format("has a side that crosses {} at y = {:.6g}, where an interface slopes or a "
                      "crystal's axes are turned. The layers must be normal to y, with axes along x and y",
                      in_quotes(row.material), place(column_, y)[1]));
    }
    // Such a node would hand total field to the scattered one.
    if (has_faces[1] && (y == box[1].low - 1 || y == box[1].high) && !row.shared.terms.empty()) {
      keys.fail(
          fmt::format("has an edge that runs along an interface of {} at y = {:.6g}; move it by two cells",
                      in_quotes(row.material), place(column_, y)[1]));
    }
  }
}

std::optional<std::array<int, 2>> LayerStack::find_flaw(const Box& area, const Space& space) const {
  for (auto y = static_cast<int>(area[1].low); y <= area[1].high; ++y) {
    const StackRow layer = StackRow::read(space, column_, std::clamp(y, lowest_, highest_));
    for (auto x = static_cast<int>(area[0].low); x <= area[0].high; ++x) {
      if (!StackRow::read(space, x, y).resembles(layer, space)) return {{x, y}};
    }
  }
  return std::nullopt;
}

bool LayerStack::is_bare(const Box& box, const Space& space) const {
  return std::ranges::none_of(std::array{0, 1, 2, 3}, [&](int face) {
    return find_flaw(strip_at_face(box, face / 2, face % 2, 0), space).has_value();
  });
}

void LayerStack::list_rows(const Space& space) {
  const LocalLimits limits(space);
  for (int i = 0; i < row_count(); ++i) {
    const int y = first_row_ + i;
    StackRow row = StackRow::read(space, column_, std::clamp(y, lowest_, highest_));
    if (y >= lowest_ && y <= highest_) row.stabilise(limits, space, column_, y);
    if (y < lowest_ || y >= highest_) row.shared = {};
    if (kinds_.empty() || row != kinds_.back()) {
      is_uniform_ = is_uniform_ && (kinds_.empty() || row.resembles(kinds_.front(), space));
      kinds_.push_back(std::move(row));
    }
    kind_of_row_[i] = static_cast<int>(kinds_.size()) - 1;
  }
}

bool crosses_pec_sheet(const Box& box, const Space& space) {
  if (space.polarization->is_tm()) return false;
  const auto is_closed = [&](int x, int y) {
    return space.medium(space.point(space.polarization->partner(1), 1, y, x)).material->is_perfect_conductor;
  };
  for (const int x : {static_cast<int>(box[0].low) - 1, static_cast<int>(box[0].high)}) {
    for (auto y = static_cast<int>(box[1].low); y <= box[1].high + 1; ++y) {
      if (is_closed(x, y) && is_closed(x + 1, y)) return true;
    }
  }
  return false;
}

}  // namespace stencilsim::fdtd
