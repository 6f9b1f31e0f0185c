#include "kernels/march/cpu_ring.hpp"

#include <algorithm>
#include <numeric>

namespace stencilsim::march {
namespace {

/// When something happens to plane 0 of a sheet.
struct Moment {
  int turn;
  /// Loads come before stage 0.
  int stage = -1;
  /// A stage reads a cell before it writes it, but may read that cell's neighbours afterwards.
  enum class Access : std::uint8_t { own_cell, write, neighbour } access = Access::write;

  auto operator<=>(const Moment&) const = default;
};

/// From the write of a plane to its last use.
struct Life {
  Moment first;
  Moment last;
};

std::vector<Life> lives_of_sheets(const Pipeline& line) {
  using enum Moment::Access;
  std::vector<Life> lives;
  lives.reserve(line.sheets.size());
  for (const Sheet& sheet : line.sheets) lives.push_back({{sheet.lag}, {sheet.lag}});
  for (int s = 0; const Stage& stage : line.stages) {
    for (const Input tap : stage.taps) {
      Moment& last = lives[stage.sheet_of.at(tap.index)].last;
      last = std::max(last, {stage.lag - tap.dz, s, tap.is_of_neighbour() ? neighbour : own_cell});
    }
    for (const int sheet : stage.writes) lives[sheet] = {{stage.lag, s}, {stage.lag, s}};
    ++s;
  }
  const auto stored = static_cast<int>(line.stages.size());
  for (const int sheet : line.results)
    lives[sheet].last = std::max(lives[sheet].last, {line.sheets[sheet].lag, stored});
  return lives;
}

}  // namespace

Ring::Ring(const Pipeline& line, Extent tile, int grid_width, int value_bytes)
    : line_values(64 / value_bytes),
      closes_rows(tile.width >= grid_width),
      rim_x(closes_rows ? 0 : round_up(line.rim, line_values)),
      pitch(round_up(closes_rows ? grid_width + 2 : tile.width + 2 * rim_x, line_values)),
      // A row on either side may be read. With an odd number of lines, planes start in different sets of a
      // cache.
      plane_values((((tile.height + 2 * line.rim + 2) * pitch / line_values + 2) | 1) * line_values),
      places(line.sheets.size()) {
  const std::vector<Life> lives = lives_of_sheets(line);
  std::vector<int> sheets(lives.size());
  std::iota(sheets.begin(), sheets.end(), 0);
  std::ranges::stable_sort(sheets, {}, [&](int sheet) { return lives[sheet].first; });

  struct Place {
    int field;
    Life life;
  };
  std::vector<Place> taken;
  for (const int sheet : sheets) {
    const Place wanted{line.sheets[sheet].field, lives[sheet]};
    auto place = std::ranges::find_if(taken, [&](const Place& one) {
      return one.field == wanted.field && one.life.last < wanted.life.first;
    });
    if (place == taken.end()) place = taken.insert(place, wanted);
    place->life.last = wanted.life.last;
    places[sheet] = static_cast<int>(place - taken.begin());
    slots = std::max(slots, place->life.last.turn - place->life.first.turn + 1);
  }
  slot_values = plane_values * static_cast<int>(taken.size());
}

}  // namespace stencilsim::march
