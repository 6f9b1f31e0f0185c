#include "solver/geometry/raster/slicer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/core/portable.hpp"

namespace stencilsim {
namespace {

constexpr int rows_per_band = 8;
constexpr int gaps_per_half_row = 8;
/// A horizontal edge is found to 2⁻¹⁴ cells.
constexpr int max_refinements = 10;

double snapped(double cells) {
  const double nearest = std::round(2 * cells) / 2;
  return std::abs(cells - nearest) <= edge_tolerance ? nearest : cells;
}

}  // namespace

Slicer::Slicer(const Scene& scene) : scene_(scene), bands_(ceil_div(scene.mesh().y().cells, rows_per_band)) {
  for (const Scene::Copy& copy : scene.copies()) add_images(copy);
}

void Slicer::add_images(const Scene::Copy& copy) {
  const Axis& axis = scene_.mesh().y();
  const double period = axis.cells;
  const Interval bounds = copy.shape->bounds()[1];
  Interval height{axis.in_cells(bounds.low + copy.shift[1]), axis.in_cells(bounds.high + copy.shift[1])};
  if (!axis.periodic || !copy.shape->wraps()) {
    height = {std::max(height.low, 0.0), std::min(height.high, period)};
  } else if (copy.shape->has_equal_rows() && height.high - height.low > period) {
    height.low = std::clamp(0.0, height.low, height.high - period);
    height.high = height.low + period;
  }
  if (!(height.low < height.high)) return;
  const double first_lift = std::floor(height.low / period) * period;
  for (int image = 0; first_lift + image * period < height.high; ++image) {
    const double lift = first_lift + image * period;
    const Interval here{height.low - lift, height.high - lift};
    const auto band_at = [&](double y) {
      return static_cast<int>(std::clamp(y, 0.0, period - 1)) / rows_per_band;
    };
    for (int band = band_at(here.low); band <= band_at(here.high); ++band)
      bands_[band].push_back({&copy, lift, here});
  }
}

Slice Slicer::slice(const std::vector<Image>& images, double y) const {
  const Axis& x = scene_.mesh().x();
  std::vector<Interval> stretches;
  std::vector<LinePiece> pieces;
  pieces.reserve(images.size());
  for (std::size_t rank = 0; rank < images.size(); ++rank) {
    const auto& [shape, shift, label, item] = *images[rank].copy;
    if (y < images[rank].height.low || y > images[rank].height.high) continue;
    stretches.clear();
    shape->cut(scene_.mesh().y().position(y + images[rank].lift) - shift[1], 0, stretches);
    const auto in_cells = [&](double position) {
      return snapped((position + shift[0] - x.origin) / x.spacing);
    };
    for (const auto [low, high] : stretches) {
      add_piece({{in_cells(low), in_cells(high)}, rank, label}, x, shape->wraps(), pieces);
    }
  }
  return {y, visible_runs(pieces, scene_.background(), {start(), static_cast<double>(x.cells)})};
}

/// Appends `upper`, after slices halfway to it wherever an edge has run more than a cell sideways.
void Slicer::refine(const std::vector<Image>& images, Slice upper, int depth,
                    std::vector<Slice>& slices) const {
  bool is_flat = false;
  for_differences(slices.back(), upper, start(),
                  [&](double from, double to) { is_flat = is_flat || to - from >= 1; });
  if (!is_flat || depth == max_refinements) return slices.push_back(std::move(upper));
  refine(images, slice(images, std::midpoint(slices.back().y, upper.y)), depth + 1, slices);
  refine(images, std::move(upper), depth + 1, slices);
}

std::vector<Slice> Slicer::slice_half_row(int half) const {
  const Interval span{half / 2.0 + edge_tolerance, (half + 1) / 2.0 - edge_tolerance};
  std::vector<Image> images;
  std::ranges::copy_if(bands_[half / 2 / rows_per_band], std::back_inserter(images), [&](const Image& image) {
    return image.height.high >= span.low && image.height.low <= span.high;
  });
  const int gaps = images.empty() ? 1 : gaps_per_half_row;
  std::vector<double> heights;
  for (int i = 1; i <= gaps; ++i) heights.push_back(std::lerp(span.low, span.high, 1.0 * i / gaps));
  // Add a slice through each thin film, which could otherwise slip between two slices.
  const auto add = [&](double y) {
    if (y > span.low && y < span.high) heights.push_back(y);
  };
  const Axis& axis = scene_.mesh().y();
  for (const auto& [copy, lift, height] : images) {
    if (height.high - height.low < 0.5 / gaps) add(std::midpoint(height.low, height.high));
    if (!copy->shape->is_sampled()) continue;
    const double shift = copy->shift[1] - lift * axis.spacing;
    std::vector<double> films;
    copy->shape->add_corner_heights({axis.position(span.low) - shift, axis.position(span.high) - shift},
                                    films);
    for (const double y : films) add(axis.in_cells(y + shift));
  }
  std::ranges::sort(heights);
  heights.erase(std::ranges::unique(heights).begin(), heights.end());

  std::vector slices{slice(images, span.low)};
  for (const double y : heights) refine(images, slice(images, y), 0, slices);
  return slices;
}

}  // namespace stencilsim
