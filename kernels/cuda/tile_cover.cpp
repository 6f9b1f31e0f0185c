#include "kernels/cuda/tile_cover.hpp"

#include <algorithm>
#include <numeric>

namespace stencilsim::cuda {
namespace {

/// Lays bands of tiles from south to north. Every tile takes about the same time, so fewer is better.
class Cover {
 public:
  Cover(const FeatureMap& features, std::span<const VariantShape> variants, Margin rim, int warps)
      : features_(features), variants_(variants), rim_(rim), warps_(warps) {}

  [[nodiscard]] std::vector<Tile> tiles(Rows rows) const {
    std::vector<Tile> all;
    for (int y = rows.first; y < rows.end();) {
      std::vector<Tile> best;
      int best_height = 0;
      for (const int height : band_heights(rows.end() - y)) {
        std::vector<Tile> tiles = band(y, height);
        if (tiles.empty() || (!best.empty() && tiles.size() * best_height >= best.size() * height)) continue;
        best = std::move(tiles);
        best_height = height;
      }
      if (best.empty()) return {};
      all.insert(all.end(), best.begin(), best.end());
      y += best_height;
    }
    return all;
  }

 private:
  /// The most that a tile can own.
  [[nodiscard]] Extent room(const VariantShape& variant) const {
    if (!variant.is_available) return {};
    return {(variant.tile(warps_).width - rim_.west - rim_.east) / tile_alignment * tile_alignment,
            variant.tile(warps_).height - rim_.south - rim_.north};
  }

  [[nodiscard]] std::vector<int> band_heights(int rows_left) const {
    std::vector<int> heights;
    for (const VariantShape& variant : variants_) {
      const int height = std::min(room(variant).height, rows_left);
      if (height > 0 && std::ranges::count(heights, height) == 0) heights.push_back(height);
    }
    return heights;
  }

  /// How far a variant gets from (x, y) before its rim meets a feature that it lacks.
  [[nodiscard]] int widest(const VariantShape& variant, int x, int y, int height) const {
    const auto width_of = [&](int units) {
      return std::min(units * tile_alignment, features_.extent().width - x);
    };
    const auto fits = [&](int units) {
      return (features_.within(Region{x, y, width_of(units), height}.grown(rim_)) & ~variant.features) == 0;
    };
    int low = 0;
    int high = std::max(0, room(variant).width / tile_alignment);
    if (fits(high)) return width_of(high);
    while (high - low > 1) {
      const int middle = std::midpoint(low, high);
      (fits(middle) ? low : high) = middle;
    }
    return width_of(low);
  }

  /// From west to east, each time with the stack of tiles that gains the most columns per tile.
  [[nodiscard]] std::vector<Tile> band(int y, int height) const {
    std::vector<Tile> tiles;
    for (int x = 0; x < features_.extent().width;) {
      struct {
        int variant = 0;
        int width = 0;
        int stack = 1;
      } best;
      for (int v = 0; v < std::ssize(variants_); ++v) {
        const Extent most = room(variants_[v]);
        if (most.height <= 0) continue;
        const int stack = ceil_div(height, most.height);
        if (most.width * best.stack <= best.width * stack) continue;
        const int width = widest(variants_[v], x, y, height);
        if (width * best.stack > best.width * stack) best = {v, width, stack};
      }
      if (best.width == 0) return {};
      for (int part = 0; part < best.stack; ++part) {
        const int from = height * part / best.stack;
        tiles.push_back({{x, y + from, best.width, height * (part + 1) / best.stack - from}, best.variant});
      }
      x += best.width;
    }
    return tiles;
  }

  const FeatureMap& features_;
  std::span<const VariantShape> variants_;
  Margin rim_;
  int warps_;
};

}  // namespace

std::vector<Tile> cover_with_tiles(const FeatureMap& features, std::span<const Rows> rows,
                                   std::span<const VariantShape> variants, Margin rim, int warps) {
  std::vector<Tile> all;
  for (const Rows range : rows) {
    const std::vector<Tile> tiles = Cover(features, variants, rim, warps).tiles(range);
    if (tiles.empty()) return {};
    all.insert(all.end(), tiles.begin(), tiles.end());
  }
  return all;
}

}  // namespace stencilsim::cuda
