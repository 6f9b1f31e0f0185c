#include "solver/fdtd/media/lost_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/geometry/raster/label_runs.hpp"

namespace stencilsim::fdtd {
namespace {

/// What becomes of a shape on the grid, from the worst to the best.
enum class Fate : std::uint8_t { empty, between_points, within_a_cell, covered, shows };

/// Follows one copy of a shape along lines through it, and stops at the first line on which it shows.
class Witness {
 public:
  Witness(const Scene& scene, const MaterialMap& map, std::size_t rank)
      : scene_(scene),
        mesh_(scene.mesh()),
        options_(map.options()),
        copy_(scene.copies()[rank]),
        rank_(rank),
        is_strong_(map.behaviour(copy_.label).is_strong),
        is_closed_(!options_.smoothing || map.materials()[copy_.label].is_perfect_conductor) {}

  [[nodiscard]] Fate fate() const {
    const Interval rows = span(copy_, 1);
    // A shape outside the grid has a warning of its own.
    if (!on_grid(span(copy_, 0), 0) || !on_grid(rows, 1)) return Fate::shows;
    if (!options_.smoothing) return fate_without_smoothing(*on_grid(rows, 1));
    if (is_strong_ && !options_.polarization->is_tm() && !crosses_a_side(0) && !crosses_a_side(1))
      return Fate::within_a_cell;
    Fate fate = Fate::empty;
    for (const double row : telling_rows(*on_grid(rows, 1))) {
      if (fate = std::max(fate, fate_along(row)); fate == Fate::shows) break;
    }
    return fate;
  }

 private:
  /// With more copies than this, none is compared with the later ones: the time goes with the square of their
  /// number.
  static constexpr std::size_t most_compared = 2000;

  [[nodiscard]] double in_cells(double position, const Scene::Copy& copy, int a) const {
    return (position + copy.shift[a] - mesh_.axes[a].origin) / mesh_.axes[a].spacing;
  }
  [[nodiscard]] Interval span(const Scene::Copy& copy, int a) const {
    const Interval bounds = copy.shape->bounds()[a];
    return {in_cells(bounds.low, copy, a), in_cells(bounds.high, copy, a)};
  }
  /// The part of a span that lies on the grid. Along a periodic axis that is up to one period of it.
  [[nodiscard]] std::optional<Interval> on_grid(Interval span, int a) const {
    const double cells = mesh_.axes[a].cells;
    const double start = mesh_.axes[a].periodic && copy_.shape->wraps()
                             ? std::clamp(0.0, span.low, std::max(span.low, span.high - cells))
                             : 0;
    span = {std::max(span.low, start), std::min(span.high, start + cells)};
    return span.low <= span.high ? std::optional(span) : std::nullopt;
  }
  [[nodiscard]] bool crosses_a_side(int a) const {
    const Interval own = span(copy_, a);
    return std::floor(own.low + 0.5) != std::floor(own.high + 0.5);
  }

  [[nodiscard]] std::vector<Interval> cut(const Scene::Copy& copy, double row, bool is_closed) const {
    const double slack = is_closed ? cell_tolerance * std::min(mesh_.x().spacing, mesh_.y().spacing) : 0;
    std::vector<Interval> stretches;
    copy.shape->cut(mesh_.y().position(row) - copy.shift[1], slack, stretches);
    for (Interval& one : stretches) one = {in_cells(one.low, copy, 0), in_cells(one.high, copy, 0)};
    return stretches;
  }
  [[nodiscard]] std::span<const Scene::Copy> later_copies() const {
    return std::span(scene_.copies())
        .last(scene_.copies().size() > most_compared ? 0 : scene_.copies().size() - rank_ - 1);
  }

  /// The rows to try, likeliest first: the middles of the shape's parts, then rows ever closer together, then
  /// those just beside other shapes.
  [[nodiscard]] std::vector<double> telling_rows(Interval rows) const {
    std::vector<double> found{std::midpoint(rows.low, rows.high)};
    std::vector<const Shape*> parts;
    copy_.shape->add_parts(
        {mesh_.y().position(rows.low) - copy_.shift[1], mesh_.y().position(rows.high) - copy_.shift[1]},
        parts);
    for (const Shape* part : parts)
      found.push_back(in_cells(std::midpoint(part->bounds()[1].low, part->bounds()[1].high), copy_, 1));
    for (const double stride : {32.0, 4.0, 0.125}) {
      for (int i = 0; rows.low + (i + 0.5) * stride < rows.high; ++i)
        found.push_back(rows.low + (i + 0.5) * stride);
    }
    for (const Scene::Copy& other : later_copies())
      found.insert(found.end(), {span(other, 1).low - 1e-8, span(other, 1).high + 1e-8});
    std::erase_if(found, [&](double row) { return !(row >= rows.low && row <= rows.high); });
    return found;
  }

  [[nodiscard]] Fate fate_along(double row) const {
    std::vector<LinePiece> pieces;
    for (const Interval stretch : cut(copy_, row, is_closed_)) {
      if (const auto x = on_grid(stretch, 0); x && x->low < x->high) pieces.push_back({*x, 0, 1});
    }
    if (pieces.empty() || (!is_closed_ && span(copy_, 1).low == span(copy_, 1).high)) return Fate::empty;
    const Interval own{pieces.front().x.low, pieces.back().x.high};
    for (const Scene::Copy& other : later_copies()) {
      if (row < span(other, 1).low || row > span(other, 1).high) continue;
      for (const Interval stretch : cut(other, row, false)) pieces.push_back({stretch, 1, 0});
    }
    return std::ranges::count(visible_runs(pieces, 0, own), 1, &LabelRun::label) > 0 ? Fate::shows
                                                                                     : Fate::covered;
  }

  [[nodiscard]] Fate fate_without_smoothing(Interval rows) const {
    for (const Component& component : options_.polarization->components) {
      const auto [x_offset, y_offset] = offset_of(component.lattice);
      const double first = std::ceil(rows.low - y_offset - cell_tolerance) + y_offset;
      for (int i = 0; first + i <= rows.high + cell_tolerance; ++i) {
        const auto holds_a_point = [&, offset = x_offset](Interval stretch) {
          return std::ceil(stretch.low - offset) <= stretch.high - offset;
        };
        if (component.is_electric && std::ranges::any_of(cut(copy_, first + i, true), holds_a_point))
          return Fate::shows;
      }
    }
    return Fate::between_points;
  }

  const Scene& scene_;
  const Mesh& mesh_;
  const MediaOptions& options_;
  const Scene::Copy& copy_;
  std::size_t rank_;
  bool is_strong_;
  /// Whether the shape counts even with no thickness.
  bool is_closed_;
};

const char* explain(Fate fate) {
  switch (fate) {
    case Fate::between_points:
      return "it lies between the grid's points. Leave smoothing on, or use a finer grid";
    case Fate::within_a_cell:
      return "it is smaller than a cell, and meets no side of one. Use a finer grid";
    case Fate::covered:
      return "later shapes cover all of it";
    default:
      return "it has no area on the grid. Only pec may have no thickness, and a formula needs half a cell";
  }
}

}  // namespace

void warn_of_lost_shapes(const Scene& scene, const MaterialMap& map, Diagnostics& diagnostics) {
  const std::vector<Scene::Copy>& copies = scene.copies();
  for (std::size_t rank = 0; rank < copies.size();) {
    const Value* item = copies[rank].item;
    Fate fate = Fate::empty;
    for (; rank < copies.size() && copies[rank].item == item; ++rank) {
      if (fate != Fate::shows) fate = std::max(fate, Witness(scene, map, rank).fate());
    }
    if (fate != Fate::shows) item->warn(diagnostics, std::string("has no effect: ") + explain(fate));
  }
}

}  // namespace stencilsim::fdtd
