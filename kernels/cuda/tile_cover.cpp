#include "kernels/cuda/tile_cover.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "kernels/cuda/quickest_way.hpp"

namespace stencilsim::cuda {
namespace {

/// What a tile's variant has to offer: features, and one bit more.
using Needs = unsigned;
/// The seam between the grid's east and west sides lies in the tile, and may split a thread's words.
constexpr Needs seam = 1 << max_features;

/// One of the two axes, as the cover sees it.
struct Direction {
  bool is_x;
  int period;
  /// What is to be covered.
  int first;
  int end;
  int rim_before;
  int rim_after;
  bool has_walls;

  /// The bounds of the cells whose features count, for a tile that starts or ends here.
  [[nodiscard]] int start_of_rim(int at) const {
    return has_walls ? std::max(0, at - rim_before) : at - rim_before;
  }
  [[nodiscard]] int end_of_rim(int at) const {
    return has_walls ? std::min(period, at + rim_after) : at + rim_after;
  }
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
  Needs offers;
  Extent largest;
  /// The time per owned cell of its largest tile.
  double cell_time;
};

std::vector<Choice> choices_for(const FeatureMap& features, const TileCosts& costs) {
  const Features present = features.anywhere();
  std::vector<Choice> choices;
  for (int v = 0; v < std::ssize(costs.variants()); ++v) {
    const Extent largest = costs.largest(v);
    if (largest.cells() == 0) continue;
    const VariantShape& shape = costs.variants()[v];
    const bool crosses_seam = shape.loads_split_words || features.extent().width % shape.thread.columns == 0;
    const Choice choice{v, (costs.rule().variants[v].features & present) | (crosses_seam ? seam : 0), largest,
                        costs.time_of(costs.tile({0, 0, largest.width, largest.height}, v)) /
                            static_cast<double>(largest.cells())};
    const auto is_better = [&](const Choice& other) {
      return (choice.offers & ~other.offers) == 0 && other.cell_time <= choice.cell_time;
    };
    if (std::ranges::none_of(choices, is_better)) choices.push_back(choice);
  }
  return choices;
}

/// `across` is the direction from one band to the next, and `along` that within a band.
class Cover {
 public:
  Cover(const FeatureMap& features, const TileCosts& costs, Direction across, Direction along, int breadth)
      : features_(features),
        costs_(costs),
        across_(across),
        along_(along),
        breadth_(breadth),
        choices_(choices_for(features, costs)) {
    std::array<double, 2 * seam> cell_times{};
    for (int i = 0; i < across_.blocks(); ++i) {
      Line& line = lines_.emplace_back();
      for (int j = 0; j < along_.blocks(); ++j) {
        const Needs needed = of_block(i, j);
        if (cell_times[needed] == 0) cell_times[needed] = least_cell_time(needed);
        line.everywhere &= needed;
        line.least_time += cell_times[needed];
      }
    }
    for (int at = across_.first; at < across_.end; ++at)
      least_before_.push_back(least_before_.back() + lines_[across_.block_at(at)].least_time);
  }

  /// Returns false if it cannot.
  bool add_tiles(std::vector<Tile>& tiles) const {
    const auto bands_at = [&](int at, const auto& offer) {
      for (const int thickness : thicknesses(at)) offer({at, thickness, stacks_in({at, thickness}).time});
    };
    const Way bands = quickest_way(across_.first, across_.end, breadth_, bands_at,
                                   [&](int at) { return least_before_[at - across_.first]; });
    for (const Piece& piece : bands.pieces) {
      const Band band{piece.start, piece.length};
      for (const Piece& stack : stacks_in(band).pieces) {
        for (int part = 0; part < count_across(band, choices_[stack.kind]); ++part)
          tiles.push_back(tile_of(band, stack, part));
      }
    }
    return !bands.pieces.empty();
  }

 private:
  /// A line of blocks along the bands.
  struct Line {
    Needs everywhere = ~0U;
    /// In proportion to its time if each block had the largest tile of its best variant.
    double least_time = 0;
  };
  struct Band {
    int at;
    int thickness;
  };

  [[nodiscard]] Needs of_block(int line, int along) const {
    const auto [column, row] = across_.is_x ? std::pair(line, along) : std::pair(along, line);
    const bool splits_words = features_.extent().width % tile_alignment != 0;
    const bool is_at_seam = splits_words && (column == 0 || column + 1 == features_.blocks().width);
    return features_.of_block(column, row) | (is_at_seam ? seam : 0);
  }
  [[nodiscard]] Region region(int at, int thickness, int from, int length) const {
    return across_.is_x ? Region{at, from, thickness, length} : Region{from, at, length, thickness};
  }
  [[nodiscard]] double least_cell_time(Needs needed) const {
    double least = HUGE_VAL;
    for (const Choice& choice : choices_) {
      if ((needed & ~choice.offers) == 0) least = std::min(least, choice.cell_time);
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
    for (int edge = across_.next_block(across_.start_of_rim(at)); edge < across_.end_of_rim(at + most);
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
  [[nodiscard]] int longest(const Choice& choice, std::span<const Needs> needed, int from) const {
    const int most = std::min(along_.of(choice.largest), along_.end - from);
    for (int at = along_.start_of_rim(from); at < along_.end_of_rim(from + most);
         at = along_.next_block(at)) {
      if ((needed[along_.block_at(at)] & ~choice.offers) != 0)
        return std::max(0, at - along_.rim_after - from) / along_.unit() * along_.unit();
    }
    return most;
  }

  [[nodiscard]] int count_across(Band band, const Choice& choice) const {
    return ceil_div(band.thickness, across_.of(choice.largest));
  }

  /// A stack is tiles of one choice, side by side across a band.
  [[nodiscard]] Tile tile_of(Band band, const Piece& stack, int part) const {
    const Choice& choice = choices_[stack.kind];
    const auto start = [&](int i) {
      const int units = ceil_div(band.thickness, across_.unit()) * i / count_across(band, choice);
      return std::min(band.thickness, units * across_.unit());
    };
    return costs_.tile(
        region(band.at + start(part), start(part + 1) - start(part), stack.start, stack.length),
        choice.variant);
  }

  [[nodiscard]] Way stacks_in(Band band) const {
    std::vector<Needs> needed(along_.blocks());
    for (int line = across_.start_of_rim(band.at); line < across_.end_of_rim(band.at + band.thickness);
         line = across_.next_block(line)) {
      for (int j = 0, i = across_.block_at(line); j < along_.blocks(); ++j) needed[j] |= of_block(i, j);
    }
    const auto stacks_at = [&](int from, const auto& offer) {
      for (int kind = 0; kind < std::ssize(choices_); ++kind) {
        Piece stack{from, longest(choices_[kind], needed, from), 0, kind};
        if (stack.length == 0) continue;
        const int count = count_across(band, choices_[kind]);
        stack.time = count * costs_.time_of(tile_of(band, stack, count - 1));
        offer(stack);
      }
    };
    return quickest_way(along_.first, along_.end, breadth_, stacks_at,
                        [&](int at) { return at - along_.first; });
  }

  const FeatureMap& features_;
  const TileCosts& costs_;
  Direction across_;
  Direction along_;
  int breadth_;
  std::vector<Choice> choices_;
  std::vector<Line> lines_;
  /// The least times, summed up to each cell across the bands.
  std::vector<double> least_before_{0};
};

}  // namespace

std::vector<Tile> cover_with_tiles(const Ground& ground, const TileCosts& costs, int axis, int breadth) {
  const auto& [features, rows, has_walls] = ground;
  const auto [width, height] = features.extent();
  const Margin rim = costs.rim();
  std::vector<Tile> tiles;
  for (const Rows range : rows) {
    const std::array directions{
        Direction{true, width, 0, width, rim.west, rim.east, has_walls[0]},
        Direction{false, height, range.first, range.end(), rim.south, rim.north, has_walls[1]}};
    if (!Cover(features, costs, directions[axis], directions[1 - axis], breadth).add_tiles(tiles)) return {};
  }
  return tiles;
}

}  // namespace stencilsim::cuda
