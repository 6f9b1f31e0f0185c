#include "kernels/cuda/tile_cover.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace stencilsim::cuda {
namespace {

/// One of the two axes, as the cover sees it.
struct Direction {
  bool is_x;
  int period;
  /// What is to be covered.
  int first;
  int end;
  int rim_before;
  int rim_after;

  [[nodiscard]] int unit() const { return is_x ? tile_alignment : 1; }
  [[nodiscard]] int of(Extent extent) const { return is_x ? extent.width : extent.height; }
  [[nodiscard]] int blocks() const { return ceil_div(period, block_side); }
  [[nodiscard]] int block_at(int at) const { return wrapped(at, period) / block_side; }
  /// Where the block after that of `at` begins, not wrapped.
  [[nodiscard]] int next_block(int at) const {
    return at + std::min((block_at(at) + 1) * block_side, period) - wrapped(at, period);
  }
};

/// A variant that is worth trying.
struct Choice {
  int variant;
  Features features;
  Extent largest;
  /// The time per owned cell of its largest tile.
  double cell_time;
};

std::vector<Choice> choices_for(Features present, const TileCosts& costs) {
  std::vector<Choice> choices;
  for (int v = 0; v < std::ssize(costs.variants()); ++v) {
    const Extent largest = costs.largest(v);
    if (largest.cells() == 0) continue;
    const Choice choice{v, static_cast<Features>(costs.rule().variants[v].features & present), largest,
                        costs.time_of(costs.tile({0, 0, largest.width, largest.height}, v)) /
                            static_cast<double>(largest.cells())};
    const auto is_better = [&](const Choice& other) {
      return (choice.features & ~other.features) == 0 && other.cell_time <= choice.cell_time;
    };
    if (std::ranges::none_of(choices, is_better)) choices.push_back(choice);
  }
  return choices;
}

/// `across` is the direction from one band to the next, and `along` that within a band. Each is greedy.
class Cover {
 public:
  Cover(const FeatureMap& features, const TileCosts& costs, Direction across, Direction along)
      : features_(features),
        costs_(costs),
        across_(across),
        along_(along),
        choices_(choices_for(features.anywhere(), costs)) {
    std::array<double, 1 << max_features> cell_times{};
    for (int i = 0; i < across_.blocks(); ++i) {
      Line& line = lines_.emplace_back();
      for (int j = 0; j < along_.blocks(); ++j) {
        const Features needed = of_block(i, j);
        if (cell_times[needed] == 0) cell_times[needed] = least_cell_time(needed);
        line.everywhere &= needed;
        line.least_time += cell_times[needed];
      }
    }
  }

  /// Returns false if it cannot.
  bool add_tiles(std::vector<Tile>& tiles) const {
    for (int at = across_.first; at < across_.end;) {
      Band best;
      for (const int thickness : thicknesses(at)) {
        Band one = band(at, thickness);
        if (one.waste < best.waste) best = std::move(one);
      }
      if (best.tiles.empty()) return false;
      tiles.insert(tiles.end(), best.tiles.begin(), best.tiles.end());
      at += best.thickness;
    }
    return true;
  }

 private:
  /// A line of blocks along the bands.
  struct Line {
    Features everywhere = static_cast<Features>(~0U);
    /// In proportion to its time if each block had the largest tile of its best variant.
    double least_time = 0;
  };
  struct Band {
    int thickness = 0;
    /// Its time over its lines' least.
    double waste = HUGE_VAL;
    std::vector<Tile> tiles;
  };
  /// Tiles of one variant, side by side across a band.
  struct Stack {
    int variant = 0;
    int count = 0;
    int length = 0;
    double time = 0;
  };

  [[nodiscard]] Features of_block(int line, int along) const {
    return across_.is_x ? features_.of_block(line, along) : features_.of_block(along, line);
  }
  [[nodiscard]] Region region(int at, int thickness, int from, int length) const {
    return across_.is_x ? Region{at, from, thickness, length} : Region{from, at, length, thickness};
  }
  [[nodiscard]] double least_cell_time(Features needed) const {
    double least = HUGE_VAL;
    for (const Choice& choice : choices_) {
      if ((needed & ~choice.features) == 0) least = std::min(least, choice.cell_time);
    }
    return least;
  }

  /// Those of the variants' tiles, and those that end just before or beyond a feature that fills whole lines,
  /// as an absorber does.
  [[nodiscard]] std::set<int, std::greater<>> thicknesses(int at) const {
    std::set<int, std::greater<>> found;
    for (const Choice& choice : choices_)
      found.insert(std::min(across_.of(choice.largest), across_.end - at));
    const int most = found.empty() ? 0 : *found.begin();
    for (int edge = across_.next_block(at - across_.rim_before); edge < at + most + across_.rim_after;
         edge = across_.next_block(edge)) {
      if (lines_[across_.block_at(edge)].everywhere == lines_[across_.block_at(edge - 1)].everywhere)
        continue;
      for (const int thickness : {(edge - across_.rim_after - at) / across_.unit() * across_.unit(),
                                  round_up(edge + across_.rim_before - at, across_.unit())}) {
        if (thickness > 0 && thickness < most) found.insert(thickness);
      }
    }
    return found;
  }

  /// How far a tile gets before its rim meets a feature that it lacks. `needed` has the band's blocks.
  [[nodiscard]] int longest(const Choice& choice, std::span<const Features> needed, int from) const {
    const int most = std::min(along_.of(choice.largest), along_.end - from);
    for (int at = from - along_.rim_before; at < from + most + along_.rim_after; at = along_.next_block(at)) {
      if ((needed[along_.block_at(at)] & ~choice.features) != 0)
        return std::max(0, at - along_.rim_after - from) / along_.unit() * along_.unit();
    }
    return most;
  }

  [[nodiscard]] Tile tile_of(const Stack& stack, int part, int at, int thickness, int from) const {
    const auto start = [&](int i) {
      return std::min(thickness, ceil_div(thickness, across_.unit()) * i / stack.count * across_.unit());
    };
    return costs_.tile(region(at + start(part), start(part + 1) - start(part), from, stack.length),
                       stack.variant);
  }

  [[nodiscard]] Band band(int at, int thickness) const {
    std::vector<Features> needed(along_.blocks());
    for (int line = at - across_.rim_before; line < at + thickness + across_.rim_after;
         line = across_.next_block(line)) {
      for (int j = 0, i = across_.block_at(line); j < along_.blocks(); ++j) needed[j] |= of_block(i, j);
    }
    Band band{thickness, 0, {}};
    for (int from = along_.first; from < along_.end;) {
      Stack best;
      for (const Choice& choice : choices_) {
        Stack stack{choice.variant, ceil_div(thickness, across_.of(choice.largest)),
                    longest(choice, needed, from)};
        if (stack.length == 0) continue;
        stack.time = stack.count * costs_.time_of(tile_of(stack, stack.count - 1, at, thickness, from));
        if (best.length == 0 || stack.time * best.length < best.time * stack.length) best = stack;
      }
      if (best.length == 0) return {};
      for (int part = 0; part < best.count; ++part)
        band.tiles.push_back(tile_of(best, part, at, thickness, from));
      band.waste += best.time;
      from += best.length;
    }
    double least = 0;
    for (int line = at; line < at + thickness; ++line) least += lines_[across_.block_at(line)].least_time;
    band.waste /= least;
    return band;
  }

  const FeatureMap& features_;
  const TileCosts& costs_;
  Direction across_;
  Direction along_;
  std::vector<Choice> choices_;
  std::vector<Line> lines_;
};

}  // namespace

std::vector<Tile> cover_with_tiles(const FeatureMap& features, std::span<const Rows> rows,
                                   const TileCosts& costs, int axis) {
  const auto [width, height] = features.extent();
  const Margin rim = costs.rim();
  std::vector<Tile> tiles;
  for (const Rows range : rows) {
    const std::array directions{Direction{true, width, 0, width, rim.west, rim.east},
                                Direction{false, height, range.first, range.end(), rim.south, rim.north}};
    if (!Cover(features, costs, directions[axis], directions[1 - axis]).add_tiles(tiles)) return {};
  }
  return tiles;
}

}  // namespace stencilsim::cuda
