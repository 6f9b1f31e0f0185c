#include "kernels/cuda/band_cover.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "kernels/cuda/quickest_way.hpp"

namespace stencilsim::cuda {
namespace {

Needs offers_of(const TileCosts& costs, int variant) {
  const VariantShape& shape = costs.variants()[variant];
  Needs offers = costs.rule().variants[variant].features;
  if (shape.loads_split_words || costs.grid().extent.width % shape.thread.columns == 0) offers |= split_words;
  if (shape.thread.uniform != ThreadShape::Uniform::all) offers |= varying_base;
  if (!shape.thread.has_uniform()) offers |= varying_features;
  if (shape.thread.serves_sites()) offers |= with_sites;
  return offers;
}

/// The choices, the quickest first.
std::vector<Choice> choices_for(const Ground& ground, const TileCosts& costs) {
  std::vector<Choice> choices;
  for (int v = 0; v < std::ssize(costs.variants()); ++v) {
    const Extent largest = costs.largest(v);
    if (largest.cells() == 0) continue;
    const Needs offers = offers_of(costs, v);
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

class Cover {
 public:
  explicit Cover(const Bands& bands)
      : ground_(bands.ground),
        costs_(bands.costs),
        across_(bands.across),
        along_(bands.along),
        breadth_(bands.breadth),
        choices_(choices_for(ground_, costs_)),
        everywhere_(across_.stretches->count(), ~Needs{0}),
        dearest_cells_(everywhere_.size()) {
    std::vector<double> line_times(everywhere_.size());
    for (int at = across_.start_of_rim(across_.first); at < across_.end_of_rim(across_.end);
         at = across_.next_stretch(at)) {
      const int i = across_.stretch_at(at);
      const std::span<const Needs> line = ground_.line(across_.axis, i);
      Needs everywhere = ~Needs{0};
      double time = 0;
      for (int from = along_.first, to = 0; from < along_.end; from = to) {
        const int j = along_.stretch_at(from);
        to = std::min(along_.next_stretch(from), along_.end);
        while (to < along_.end && line[along_.stretch_at(to)] == line[j])
          to = std::min(along_.next_stretch(to), along_.end);
        everywhere &= line[j];
        const Choice* const best = quickest_for(line[j]);
        const double cell_time = best != nullptr ? best->cell_time : HUGE_VAL;
        time += (to - from) * cell_time;
        dearest_cells_[i] = std::max(dearest_cells_[i], cell_time);
      }
      everywhere_[i] = everywhere;
      line_times[i] = time;
    }
    for (int at = across_.first; at < across_.end; ++at)
      least_before_.push_back(least_before_.back() + line_times[across_.stretch_at(at)]);
  }

  double add_tiles(std::vector<Tile>& tiles) const {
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
    return bands.time;
  }

  [[nodiscard]] Direction around_dearest() const {
    const auto stretches = dearest_cells_.begin();
    const auto [cheapest, dearest] = std::minmax_element(stretches + across_.stretch_at(across_.first),
                                                         stretches + across_.stretch_at(across_.end - 1) + 1);
    int first = across_.end;
    int end = across_.first;
    for (int at = across_.first; at < across_.end; at = across_.next_stretch(at)) {
      if (dearest_cells_[across_.stretch_at(at)] < (*cheapest + *dearest) / 2) continue;
      first = std::min(first, at);
      end = across_.next_stretch(at);
    }
    return across_.part(std::max(across_.first, across_.rounded_down(first - across_.rim_after)),
                        std::min(across_.end, round_up(end + across_.rim_before, across_.unit)));
  }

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
      const int whole_tiles = gain + round_up(std::max(1, length + rim - gain), across_.largest(*best));
      // Where a structure begins close to the absorber, its own tiles take over at once.
      for (int inside = length; inside < std::min(whole_tiles + rim, middle); ++inside) {
        if (is_mostly_richer(wall + inside * inward, wall, best->offers))
          return std::min(whole_tiles, round_up(std::max(length + rim, inside - rim), across_.unit));
      }
      return whole_tiles;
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

  /// Whether most cells of a line need more than is offered, and more than those of another line do.
  [[nodiscard]] bool is_mostly_richer(int at, int other, Needs offered) const {
    const std::span<const Needs> line = ground_.line(across_.axis, across_.stretch_at(at));
    const std::span<const Needs> other_line = ground_.line(across_.axis, across_.stretch_at(other));
    const std::vector<int>& starts = along_.stretches->starts;
    int richer = 0;
    for (std::size_t j = 0; j < line.size(); ++j)
      richer += (line[j] & ~(offered | other_line[j])) != 0 ? starts[j + 1] - starts[j] : 0;
    return 2 * richer > along_.period;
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

  [[nodiscard]] bool has_sites(std::span<const Run> runs, const Piece& stack) const {
    for (int at = stack.start; at < stack.start + stack.length; at = runs[along_.stretch_at(at)].end) {
      if ((runs[along_.stretch_at(at)].needed & with_sites) != 0) return true;
    }
    return false;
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
        if (has_sites(runs, stack)) stack.time += costs_.time_of_sites();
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
  /// For each of those, the most time that one of its cells takes.
  std::vector<double> dearest_cells_;
  /// In proportion to the time up to each cell across the bands, if each cell had its quickest choice.
  std::vector<double> least_before_{0};
};

}  // namespace

double Bands::add_tiles(std::vector<Tile>& tiles) const { return Cover(*this).add_tiles(tiles); }

Direction Bands::around_dearest() const { return Cover(*this).around_dearest(); }

Direction Bands::between_absorbers() const { return Cover(*this).between_absorbers(); }

}  // namespace stencilsim::cuda
