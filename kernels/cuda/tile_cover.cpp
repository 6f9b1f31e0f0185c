#include "kernels/cuda/tile_cover.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "kernels/cuda/quickest_way.hpp"

namespace stencilsim::cuda {
namespace {

/// A variant that is worth trying.
struct Choice {
  int variant;
  Needs offers;
  Extent largest;
  Margin gain_at_walls;
  /// The time per owned cell of its largest tile.
  double cell_time;

  [[nodiscard]] bool serves(Needs needed) const { return (needed & ~offers) == 0; }
};

/// The choices, the quickest first.
std::vector<Choice> choices_for(const Ground& ground, const TileCosts& costs) {
  std::vector<Choice> choices;
  for (int v = 0; v < std::ssize(costs.variants()); ++v) {
    const Extent largest = costs.largest(v);
    if (largest.cells() == 0) continue;
    const VariantShape& shape = costs.variants()[v];
    const bool crosses_seam =
        shape.loads_split_words || costs.grid().extent.width % shape.thread.columns == 0;
    const Needs offers = costs.rule().variants[v].features | (crosses_seam ? split_words : 0);
    const Region off_walls{-largest.width, -largest.height, largest.width, largest.height};
    const Choice choice{v, static_cast<Needs>(offers & ground.anywhere()), largest, costs.gain_at_walls(v),
                        costs.time_of(costs.tile(off_walls, v)) / static_cast<double>(largest.cells())};
    const auto is_better = [&](const Choice& other) {
      return other.serves(choice.offers) && other.cell_time <= choice.cell_time;
    };
    if (std::ranges::none_of(choices, is_better)) choices.push_back(choice);
  }
  std::ranges::stable_sort(choices, {}, &Choice::cell_time);
  return choices;
}

/// Tiles that share sectors of memory are slower, so they begin at one if their widths allow it.
int column_unit(const TileCosts& costs) {
  const int sector = sector_bytes / costs.rule().value_bytes;
  const Margin rim = costs.rim();
  return rim.west % tile_alignment == 0 && (rim.west + rim.east) % sector == 0 ? sector : tile_alignment;
}

/// One of the two axes, as the cover sees it.
struct Direction {
  int axis;
  int period;
  /// What is to be covered.
  int first;
  int end;
  int rim_before;
  int rim_after;
  bool has_walls;
  /// Tiles begin at multiples of this, if they can.
  int unit;
  const Ground::Stretches* stretches;

  [[nodiscard]] Direction part(int from, int to) const {
    return {axis, period, from, to, rim_before, rim_after, has_walls, unit, stretches};
  }

  /// The bounds of the cells whose features count, for a tile that starts or ends here.
  [[nodiscard]] int start_of_rim(int at) const {
    return has_walls ? std::max(0, at - rim_before) : at - rim_before;
  }
  [[nodiscard]] int end_of_rim(int at) const {
    return has_walls ? std::min(period, at + rim_after) : at + rim_after;
  }
  [[nodiscard]] int rounded_down(int length) const { return length / unit * unit; }

  /// The most that a choice's tile owns away from walls, and what it gains by starting or ending here.
  [[nodiscard]] int largest(const Choice& choice) const {
    return axis == 0 ? choice.largest.width : choice.largest.height;
  }
  [[nodiscard]] int gain_from(const Choice& choice, int at) const {
    return at != 0 ? 0 : rounded_down(axis == 0 ? choice.gain_at_walls.west : choice.gain_at_walls.south);
  }
  [[nodiscard]] int gain_until(const Choice& choice, int at) const {
    return at != period ? 0 : axis == 0 ? choice.gain_at_walls.east : choice.gain_at_walls.north;
  }
  /// The most that it can own from here on.
  [[nodiscard]] int most_from(const Choice& choice, int at) const {
    const int most = largest(choice) + gain_from(choice, at);
    return end - at <= most + gain_until(choice, end) ? end - at : most;
  }

  [[nodiscard]] int stretch_at(int at) const { return stretches->at(wrapped(at, period)); }
  /// Where the stretch after that of `at` begins, not wrapped.
  [[nodiscard]] int next_stretch(int at) const {
    return at + stretches->starts[stretch_at(at) + 1] - wrapped(at, period);
  }
};

/// `across` is the direction from one band to the next, and `along` that within a band.
class Cover {
 public:
  Cover(const Ground& ground, const TileCosts& costs, Direction across, Direction along, int breadth)
      : ground_(ground),
        costs_(costs),
        across_(across),
        along_(along),
        breadth_(breadth),
        choices_(choices_for(ground, costs)),
        everywhere_(across.stretches->count(), ~Needs{0}) {
    std::array<double, 2 * split_words> cell_times{};
    std::vector<double> line_times(everywhere_.size());
    for (int at = across.start_of_rim(across.first); at < across.end_of_rim(across.end);
         at = across.next_stretch(at)) {
      const int i = across.stretch_at(at);
      const std::span<const Needs> line = ground.line(across.axis, i);
      Needs everywhere = ~Needs{0};
      double time = 0;
      for (int from = along.first, to = 0; from < along.end; from = to) {
        const int j = along.stretch_at(from);
        to = std::min(along.next_stretch(from), along.end);
        if (cell_times[line[j]] == 0) {
          const Choice* const best = quickest_for(line[j]);
          cell_times[line[j]] = best != nullptr ? best->cell_time : HUGE_VAL;
        }
        everywhere &= line[j];
        time += (to - from) * cell_times[line[j]];
      }
      everywhere_[i] = everywhere;
      line_times[i] = time;
    }
    for (int at = across.first; at < across.end; ++at)
      least_before_.push_back(least_before_.back() + line_times[across.stretch_at(at)]);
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

  /// What is left across the bands, when whole tiles have covered the absorber at either wall.
  [[nodiscard]] Direction between_absorbers() const {
    const auto of_line = [&](int at) { return everywhere_[across_.stretch_at(at)]; };
    const int middle = across_.period / 2;
    const auto is_absorber = [&](int at) { return at != middle && (of_line(at) & ~of_line(middle)) != 0; };
    const auto thickness = [&](int wall, int inward, int rim) {
      int length = 0;
      while (is_absorber(wall + length * inward)) ++length;
      const Choice* const best = quickest_for(of_line(wall));
      if (length == 0 || best == nullptr) return 0;
      const int gain = inward > 0 ? across_.gain_from(*best, 0) : across_.gain_until(*best, across_.period);
      return gain + round_up(std::max(1, length + rim - gain), across_.largest(*best));
    };
    const int last = thickness(across_.period - 1, -1, across_.rim_after);
    return across_.part(
        thickness(0, 1, across_.rim_before),
        last == 0 ? across_.period : round_up(across_.period - last, across_.axis == 0 ? tile_alignment : 1));
  }

 private:
  struct Band {
    int at;
    int thickness;
  };

  [[nodiscard]] Region region(int at, int thickness, int from, int length) const {
    return across_.axis == 0 ? Region{at, from, thickness, length} : Region{from, at, length, thickness};
  }
  [[nodiscard]] const Choice* quickest_for(Needs needed) const {
    const auto found = std::ranges::find_if(choices_, [&](const Choice& one) { return one.serves(needed); });
    return found == choices_.end() ? nullptr : &*found;
  }

  /// Those of the variants' tiles, and those that end just before or beyond a feature that fills whole lines,
  /// as an absorber does.
  [[nodiscard]] std::set<int, std::greater<>> thicknesses(int at) const {
    std::set<int, std::greater<>> found;
    for (const Choice& choice : choices_) found.insert(across_.most_from(choice, at));
    const int most = found.empty() ? 0 : *found.begin();
    for (int edge = across_.next_stretch(across_.start_of_rim(at)); edge < across_.end_of_rim(at + most);
         edge = across_.next_stretch(edge)) {
      if (everywhere_[across_.stretch_at(edge)] == everywhere_[across_.stretch_at(edge - 1)]) continue;
      for (const int thickness : {across_.rounded_down(edge - across_.rim_after - at),
                                  round_up(edge + across_.rim_before - at, across_.unit)}) {
        if (thickness > 0 && thickness < most) found.insert(thickness);
      }
    }
    return found;
  }

  /// What a band needs in a stretch, and where it next needs something else.
  struct Run {
    Needs needed;
    int end;
  };

  [[nodiscard]] std::vector<Run> runs_in(Band band) const {
    std::vector<Needs> needed(along_.stretches->count());
    for (int at = across_.start_of_rim(band.at); at < across_.end_of_rim(band.at + band.thickness);
         at = across_.next_stretch(at)) {
      std::ranges::transform(needed, ground_.line(across_.axis, across_.stretch_at(at)), needed.begin(),
                             std::bit_or<Needs>());
    }
    std::vector<Run> runs(needed.size());
    for (std::size_t j = runs.size(); j-- > 0;) {
      const bool goes_on = j + 1 < runs.size() && needed[j + 1] == needed[j];
      runs[j] = {needed[j], goes_on ? runs[j + 1].end : along_.stretches->starts[j + 1]};
    }
    return runs;
  }

  /// How far a tile gets before its rim meets a feature that it lacks.
  [[nodiscard]] int longest(const Choice& choice, std::span<const Run> runs, int from) const {
    const int most = along_.most_from(choice, from);
    for (int at = along_.start_of_rim(from); at < along_.end_of_rim(from + most);) {
      const Run run = runs[along_.stretch_at(at)];
      if (!choice.serves(run.needed)) return along_.rounded_down(std::max(0, at - along_.rim_after - from));
      at += run.end - wrapped(at, along_.period);
    }
    return most;
  }

  /// The part of a band's thickness that no gain at a wall takes care of.
  [[nodiscard]] int to_share(Band band, const Choice& choice) const {
    return band.thickness - across_.gain_from(choice, band.at) -
           across_.gain_until(choice, band.at + band.thickness);
  }
  [[nodiscard]] int count_across(Band band, const Choice& choice) const {
    return std::max(1, ceil_div(to_share(band, choice), across_.largest(choice)));
  }

  /// A stack is tiles of one choice, side by side across a band.
  [[nodiscard]] Tile tile_of(Band band, const Piece& stack, int part) const {
    const Choice& choice = choices_[stack.kind];
    const int count = count_across(band, choice);
    const auto start = [&](int i) {
      if (i == 0 || i == count) return i == 0 ? 0 : band.thickness;
      const int units = ceil_div(to_share(band, choice), across_.unit) * i / count;
      return across_.gain_from(choice, band.at) + units * across_.unit;
    };
    return costs_.tile(
        region(band.at + start(part), start(part + 1) - start(part), stack.start, stack.length),
        choice.variant);
  }

  [[nodiscard]] Way stacks_in(Band band) const {
    const std::vector<Run> runs = runs_in(band);
    const auto stacks_at = [&](int from, const auto& offer) {
      for (int kind = 0; kind < std::ssize(choices_); ++kind) {
        Piece stack{from, longest(choices_[kind], runs, from), 0, kind};
        if (stack.length == 0) continue;
        const int count = count_across(band, choices_[kind]);
        stack.time = count * costs_.time_of(tile_of(band, stack, count - 1));
        offer(stack);
      }
    };
    return quickest_way(along_.first, along_.end, breadth_, stacks_at,
                        [&](int at) { return at - along_.first; });
  }

  const Ground& ground_;
  const TileCosts& costs_;
  Direction across_;
  Direction along_;
  int breadth_;
  std::vector<Choice> choices_;
  /// For each stretch across the bands, what all its cells need.
  std::vector<Needs> everywhere_;
  /// In proportion to the time up to each cell across the bands, if each cell had its quickest choice.
  std::vector<double> least_before_{0};
};

}  // namespace

Ground::Ground(const FeatureMap& features, std::span<const Rows> rows) : rows_(rows) {
  const Extent patches = features.patches();
  const bool may_split = features.extent().width % tile_alignment != 0;
  const auto needs_of = [&](int column, int row) -> Needs {
    const bool is_at_seam = may_split && (column == 0 || column + 1 == patches.width);
    return features.of_patch(column, row) | (is_at_seam ? split_words : 0);
  };
  std::array differs{std::vector<Needs>(patches.width), std::vector<Needs>(patches.height)};
  for (int row = 0; row < patches.height; ++row) {
    for (int column = 0; column < patches.width; ++column) {
      const Needs needed = needs_of(column, row);
      differs[0][column] |= needed ^ needs_of(std::max(column - 1, 0), row);
      differs[1][row] |= needed ^ needs_of(column, std::max(row - 1, 0));
      anywhere_ |= needed;
    }
  }
  const int side = features.patch_side();
  for (const int axis : {0, 1}) {
    Stretches& cut = stretches_[axis];
    cut.patch_bits = std::countr_zero<unsigned>(side);
    for (int patch = 0; patch < std::ssize(differs[axis]); ++patch) {
      if (patch == 0 || differs[axis][patch] != 0) cut.starts.push_back(patch * side);
      cut.of_patch.push_back(cut.count());
    }
    cut.starts.push_back(axis == 0 ? features.extent().width : features.extent().height);
  }
  for (const int axis : {0, 1}) {
    for (int i = 0; i < stretches_[axis].count(); ++i) {
      for (int j = 0; j < stretches_[1 - axis].count(); ++j) {
        const auto [column, row] = axis == 0 ? std::pair(i, j) : std::pair(j, i);
        lines_[axis].push_back(
            needs_of(stretches_[0].starts[column] / side, stretches_[1].starts[row] / side));
      }
    }
  }
}

std::vector<Tile> cover_with_tiles(const Ground& ground, const TileCosts& costs, int axis, int breadth) {
  const auto [width, height] = costs.grid().extent;
  const std::array<bool, 2> has_walls = costs.grid().has_walls;
  const Margin rim = costs.rim();
  std::vector<Tile> tiles;
  const auto cover = [&](Direction across, Direction along) {
    return across.first == across.end || Cover(ground, costs, across, along, breadth).add_tiles(tiles);
  };
  for (const Rows range : ground.rows()) {
    const std::array directions{Direction{0, width, 0, width, rim.west, rim.east, has_walls[0],
                                          column_unit(costs), &ground.stretches(0)},
                                Direction{1, height, range.first, range.end(), rim.south, rim.north,
                                          has_walls[1], 1, &ground.stretches(1)}};
    const Direction across = directions[axis];
    Direction along = directions[1 - axis];
    if (along.has_walls && along.end - along.first == along.period) {
      if (const Direction inner = Cover(ground, costs, along, across, breadth).between_absorbers();
          inner.first < inner.end) {
        if (!cover(along.part(0, inner.first), across) || !cover(along.part(inner.end, along.end), across))
          return {};
        along = inner;
      }
    }
    if (!cover(across, along)) return {};
  }
  return tiles;
}

}  // namespace stencilsim::cuda
