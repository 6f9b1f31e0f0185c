#include "solver/fdtd/media/interface_normal.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace stencilsim::fdtd {
namespace {

/// In cells, along its normal.
const double thickest_film = std::getenv("FILM") ? std::atof(std::getenv("FILM")) : 1.5;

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
  /// The axis along which its side faces.
  int axis;
  bool enters_dense;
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

  /// Anticlockwise.
  [[nodiscard]] std::vector<Crossing> crossings(const std::array<CellSide, 4>& sides) const {
    std::vector<Crossing> found;
    for (const int index : {3, 0, 2, 1}) {
      const auto& [from, to, runs] = sides[index];
      const bool is_backward = index == 1 || index == 2;
      const auto first = std::ssize(found);
      for (std::size_t i = 1; i < runs.size(); ++i) {
        const double part = runs[i - 1].end;
        const bool enters = is_dense(runs[i].label);
        if (enters != is_dense(runs[i - 1].label) && part > beside_rim && part < 1 - beside_rim)
          found.push_back({between(from, to, part), index / 2, enters != is_backward});
      }
      if (is_backward) std::reverse(found.begin() + first, found.end());
    }
    return found;
  }

  /// Along the gradient of ε at the central frequency, which is complex.
  [[nodiscard]] Point gradient() const {
    const MediaOptions& options = media_.options();
    std::array<std::complex<double>, 2> change;
    double largest = 0;
    for (int side = 0; side < 4; ++side) {
      const std::complex<double> mean =
          mean_of(node_.sides[side], media_).at(options.band.central, options.vacuum.permittivity()) /
          media_.grid().mesh.axes[side / 2].spacing;
      change[side / 2] += side % 2 == 0 ? mean : -mean;
      largest = std::max(largest, std::abs(mean));
    }
    const std::complex<double> lead = std::abs(change[0]) > std::abs(change[1]) ? change[0] : change[1];
    if (!(std::abs(lead) > 1e-9 * largest)) return {};
    return unit({(change[0] / lead).real(), (change[1] / lead).real()});
  }

  /// Whether the dense material at a point of the interface ends again soon, along the normal.
  [[nodiscard]] bool is_film(Point at, Point normal) const {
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
    if (layers.empty()) return false;
    const Interval nearest = std::ranges::min(
        layers, {}, [](Interval layer) { return std::max(layer.low - 0.5, 0.5 - layer.high); });
    return nearest.low > 0 && nearest.high < 1 && (nearest.high - nearest.low) * 2 * half < thickest_film;
  }

  /// Across a light strip between two dense parts, or 0 if the dense material is the strip.
  [[nodiscard]] Point across_gap(std::vector<Crossing> four) const {
    if (four.front().enters_dense) std::ranges::rotate(four, four.begin() + 1);
    const Point from = between(four[0].at, four[1].at, 0.5);
    const Point to = between(four[2].at, four[3].at, 0.5);
    double dense = 0;
    for (const CutNode::Part& part : node_.area) dense += is_dense(part.label) ? part.fraction : 0;
    const auto is_in_the_way = [&](LabelRun run) { return is_dense(run.label); };
    if (dense < 0.5 && std::ranges::any_of(patch_.along(from, to), is_in_the_way)) return {};
    const Mesh& mesh = media_.grid().mesh;
    return unit({(from[1] - to[1]) * mesh.y().spacing, (to[0] - from[0]) * mesh.x().spacing});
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
  if (crossings.size() <= 2) {
    const Point normal = interface.gradient();
    if (normal[0] == 0 || normal[1] == 0) return normal;
    const Point middle =
        crossings.empty() ? Point{} : between(crossings.front().at, crossings.back().at, 0.5);
    return interface.is_film(middle, normal) ? Point{} : normal;
  }
  // Layers that pass from one side to the opposite one leave the other two sides to tell the normal field.
  const int axis = crossings.front().axis;
  if (std::ranges::count(crossings, axis, &Crossing::axis) == std::ssize(crossings))
    return axis == 0 ? Point{0, 1} : Point{1, 0};
  return crossings.size() == 4 ? interface.across_gap(crossings) : Point{};
}

}  // namespace stencilsim::fdtd
