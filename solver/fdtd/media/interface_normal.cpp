#include "solver/fdtd/media/interface_normal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stencilsim::fdtd {
namespace {

/// The thickest layer that counts as a film, in cells along its normal.
constexpr double thickest_film = 1.5;
/// A film is a sheet if its contrast, and that times its thickness in cells, exceed these. A plasmonic one
/// lasts longer, since its normal field is taken from outside it.
constexpr double sheet_contrast = 12;
constexpr double sheet_strength = 3;
constexpr double plasmonic_sheet_strength = 2000;

Point between(Point from, Point to, double part) {
  return {std::lerp(from[0], to[0], part), std::lerp(from[1], to[1], part)};
}

Point unit(Point vector) {
  const double length = std::hypot(vector[0], vector[1]);
  for (double& part : vector) part = std::abs(part) > 1e-6 * length ? part / length : 0;
  return vector;
}

/// Where the rim of the cell crosses the interface.
struct Crossing {
  Point at;
  /// The axis along which the crossed side faces.
  int axis;
  bool enters_dense;
  /// The distance along the rim, in sides, anticlockwise from the south-west corner.
  double around;
};

/// The sides anticlockwise, by their index in node_edges. The last two run backward.
constexpr std::array rim_order{3, 0, 2, 1};

Point on_rim(const std::array<CellSide, 4>& sides, double around) {
  const int turns = static_cast<int>(around);
  const CellSide& side = sides[rim_order[turns % 4]];
  return between(side.from, side.to, turns % 4 < 2 ? around - turns : 1 - (around - turns));
}

/// A point on the interface, or within a strip, and the normal there.
struct Face {
  Point at;
  Point normal;
};

/// Tells the two sides of the cell's main interface apart, as dense and light.
class Interface {
 public:
  Interface(const CutNode& node, const Patch& patch, const Media& media)
      : node_(node), patch_(patch), media_(media) {
    Interval range{HUGE_VAL, 0};
    const auto widen = [&](const CutNode::Mixture& mixture) {
      for (const CutNode::Part& part : mixture)
        range = {std::min(range.low, density(part.label)), std::max(range.high, density(part.label))};
    };
    widen(node.area);
    std::ranges::for_each(node.sides, widen);
    threshold_ = std::sqrt(range.low * range.high);
  }

  /// Where the interface crosses the cell's rim, in anticlockwise order.
  [[nodiscard]] std::vector<Crossing> crossings(const std::array<CellSide, 4>& sides) const {
    std::vector<Crossing> found;
    for (int turns = 0; turns < 4; ++turns) {
      const int index = rim_order[turns];
      const auto& [from, to, runs] = sides[index];
      const bool is_backward = turns >= 2;
      const auto first = std::ssize(found);
      for (std::size_t i = 1; i < runs.size(); ++i) {
        const double part = runs[i - 1].end;
        const bool enters = is_dense(runs[i].label);
        if (enters != is_dense(runs[i - 1].label) && part > beside_rim && part < 1 - beside_rim)
          found.push_back({between(from, to, part), index / 2, enters != is_backward,
                           turns + (is_backward ? 1 - part : part)});
      }
      if (is_backward) std::reverse(found.begin() + first, found.end());
    }
    return found;
  }

  /// The unit vector along the gradient of the complex ε at the central frequency.
  [[nodiscard]] Point gradient() const {
    const MediaOptions& options = media_.options();
    std::array<std::complex<double>, 2> change;
    double largest = 0;
    for (int side = 0; side < 4; ++side) {
      const std::complex<double> mean =
          mean_of(node_.sides[side]).at(options.band.central, options.vacuum.permittivity()) /
          media_.grid().mesh.axes[side / 2].spacing;
      change[side / 2] += side % 2 == 0 ? mean : -mean;
      largest = std::max(largest, std::abs(mean));
    }
    const std::complex<double> lead = std::abs(change[0]) > std::abs(change[1]) ? change[0] : change[1];
    if (!(std::abs(lead) > 1e-9 * largest)) return {};
    return unit({(change[0] / lead).real(), (change[1] / lead).real()});
  }

  /// Whether the dense material at a face is a thin film, whose own current far exceeds that across it.
  [[nodiscard]] bool is_sheet(const Face& face) const {
    const double thickness = thickness_at(face);
    const MediaOptions& options = media_.options();
    Interval range{HUGE_VAL, 0};
    bool is_plasmonic = false;
    for (const CutNode::Part& part : node_.area) {
      const double size = std::abs(part.permittivity.at(options.band.central, options.vacuum.permittivity()));
      range = {std::min(range.low, size), std::max(range.high, size)};
      is_plasmonic |= media_.behaviour(part.label).is_plasmonic;
    }
    const double contrast = range.high / range.low;
    return thickness < thickest_film && contrast > sheet_contrast &&
           contrast * thickness > (is_plasmonic ? plasmonic_sheet_strength : sheet_strength);
  }

  /// The thickness in cells of the dense layer nearest to a face; infinite if it reaches out of the patch.
  [[nodiscard]] double thickness_at(const Face& face) const {
    const auto [at, normal] = face;
    const Mesh& mesh = media_.grid().mesh;
    const Point way = unit({normal[0] / mesh.x().spacing, normal[1] / mesh.y().spacing});
    const double half = Patch::reach - 0.5;
    const std::vector<LabelRun> runs = patch_.along({at[0] - half * way[0], at[1] - half * way[1]},
                                                    {at[0] + half * way[0], at[1] + half * way[1]});
    std::vector<Interval> pieces;
    for (double from = 0; const auto [end, label] : runs) {
      if (is_dense(label)) pieces.push_back({from, end});
      from = end;
    }
    std::vector<Interval> layers;
    append_merged(std::move(pieces), 0, layers);
    if (layers.empty()) return HUGE_VAL;
    const Interval nearest = std::ranges::min(
        layers, {}, [](Interval layer) { return std::max(layer.low - 0.5, 0.5 - layer.high); });
    return nearest.low > 0 && nearest.high < 1 ? (nearest.high - nearest.low) * 2 * half : HUGE_VAL;
  }

  /// The strip that runs through the cell between four crossings.
  [[nodiscard]] Face strip(std::vector<Crossing> four, const std::array<CellSide, 4>& sides) const {
    if (four.front().enters_dense) std::ranges::rotate(four, four.begin() + 1);
    const auto end = [&](int i) { return between(four[i].at, four[(i + 1) % 4].at, 0.5); };
    const auto rim_after = [&](int i) {
      return on_rim(sides, four[i].around + std::fmod(four[(i + 1) % 4].around - four[i].around + 4, 4) / 2);
    };
    const auto is_one_piece = [&](bool dense) {
      return std::ranges::all_of(patch_.along(rim_after(dense ? 1 : 0), rim_after(dense ? 3 : 2)),
                                 [&](LabelRun run) { return is_dense(run.label) == dense; });
    };
    double dense_share = 0;
    for (const CutNode::Part& part : node_.area) dense_share += is_dense(part.label) ? part.fraction : 0;
    // A thin strip that is curved leaves the line between its ends.
    const bool is_film = is_one_piece(true) || (!is_one_piece(false) && dense_share < 0.5);
    const Point from = end(is_film ? 1 : 0);
    const Point to = end(is_film ? 3 : 2);
    const Mesh& mesh = media_.grid().mesh;
    return {between(from, to, 0.5),
            unit({(from[1] - to[1]) * mesh.y().spacing, (to[0] - from[0]) * mesh.x().spacing})};
  }

 private:
  [[nodiscard]] double density(Label label) const { return media_.behaviour(label).density; }
  [[nodiscard]] bool is_dense(Label label) const { return density(label) > threshold_; }

  const CutNode& node_;
  const Patch& patch_;
  const Media& media_;
  double threshold_;
};

}  // namespace

Point interface_normal(const CutNode& node, const std::array<CellSide, 4>& sides, const Patch& patch,
                       const Media& media) {
  const Interface interface(node, patch, media);
  const std::vector<Crossing> crossings = interface.crossings(sides);
  if (crossings.size() > 4) {
    // Layers that pass from one side to the opposite one leave the other two sides to tell the normal field.
    const int axis = crossings.front().axis;
    if (std::ranges::count(crossings, axis, &Crossing::axis) < std::ssize(crossings)) return {};
    return axis == 0 ? Point{0, 1} : Point{1, 0};
  }
  const Point middle = crossings.empty() ? Point{} : between(crossings.front().at, crossings.back().at, 0.5);
  const Face face =
      crossings.size() == 4 ? interface.strip(crossings, sides) : Face{middle, interface.gradient()};
  const bool is_slanted = face.normal[0] != 0 && face.normal[1] != 0;
  return is_slanted && interface.is_sheet(face) ? Point{} : face.normal;
}

}  // namespace stencilsim::fdtd
