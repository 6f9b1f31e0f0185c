#include "kernels/cpu/tile_moves.hpp"

#include <algorithm>

namespace stencilsim::cpu {
namespace {

class MovePlanner {
 public:
  MovePlanner(Tile& tile, const VariantMap& variants, const Grid& grid, const RuleSpec& rule)
      : tile_(tile), variants_(variants), grid_(grid), rule_(rule) {}

  /// The rows of a block share their moves.
  void plan() {
    RowPlan shared;
    for (int y = tile_.computed.y; y < tile_.computed_rows().end(); ++y) {
      RowPlan& row = tile_.row(y);
      row.in_block = wrapped(y, extent_.height) % block_side;
      if (y == tile_.computed.y || row.in_block == 0) shared = {add_loads(y), add_stores(y)};
      row.loads = shared.loads;
      row.stores = shared.stores;
    }
  }

 private:
  /// For each line of the rows from y to the end of its block: the features whose fields are used there.
  [[nodiscard]] std::vector<Features> used_features(int y) const {
    const int lines = tile_.computed.width / line_;
    std::vector<Features> used(lines, std::ranges::find_if(rule_.fields, &FieldSpec::stored)->feature);
    const auto add = [&](int row, int beside, Features which) {
      for (int line = 0; line < lines; ++line) {
        for (int i = std::max(0, line - beside); i < std::min(lines, line + beside + 1); ++i)
          used[i] |= rule_.variants[variants_.row(row)[line]].features & which;
      }
    };
    add(y, 0, rule_.variants.back().features);
    const int reach = rule_.reach.widest();
    const Rows near = Rows{y - reach, block_side + 2 * reach} & tile_.computed_rows();
    for (int row = near.first; row < near.end() && rule_.read_beyond != 0; ++row) {
      if (row == near.first || !std::ranges::equal(variants_.row(row), variants_.row(row - 1)))
        add(row, ceil_div(reach, line_), rule_.read_beyond);
    }
    return used;
  }

  Stretch add_loads(int y) {
    const std::vector<Features> used = used_features(y);
    const auto first = static_cast<int>(tile_.moves.size());
    for (int f = 0; f < std::ssize(rule_.fields); ++f) {
      const FieldSpec field = rule_.fields[f];
      if (!field.loaded() && (field.feature == 0 || field.role == Role::result)) continue;
      for (int begin = 0, end = 0; begin < std::ssize(used); begin = ++end) {
        while (end < std::ssize(used) && field.used_with(used[end])) ++end;
        if (end > begin) add_moves(f, y, begin * line_, end * line_, true);
      }
    }
    return {first, static_cast<int>(tile_.moves.size())};
  }

  Stretch add_stores(int y) {
    const auto first = static_cast<int>(tile_.moves.size());
    const int begin = tile_.owned.x - tile_.computed.x;
    for (int f = 0; f < std::ssize(rule_.fields); ++f) {
      if (const FieldSpec field = rule_.fields[f]; field.stored() && !field.in_nodes)
        add_moves(f, y, begin, begin + tile_.owned.width, false);
    }
    return {first, static_cast<int>(tile_.moves.size())};
  }

  void add_moves(int field, int y, int begin, int end, bool also_if_absent) {
    const FieldSpec spec = rule_.fields[field];
    const FieldShape shape = grid_.shape(spec);
    const bool is_in_blocks = spec.feature != 0;
    const auto small = [](int number) { return static_cast<std::int16_t>(number); };
    const std::size_t first = tile_.moves.size();
    for (int layer = 0; layer < shape.layers; ++layer) {
      const int array = field + layer * rule_.layered_count();
      for (int column = begin, length = 0; column < end; column += length) {
        const int x = wrapped(tile_.computed.x + column, extent_.width);
        length = std::min(end - column, extent_.width - x);
        if (is_in_blocks) length = std::min(length, block_side - x % block_side);
        const std::int64_t index =
            shape.layout.index(x, wrapped(y, extent_.height) / block_side * block_side);
        if (!also_if_absent && !shape.layout.stores(index)) continue;
        const Move move{.index = spec.role == Role::scratch ? -1 : index + layer * shape.layer_size,
                        .row_stride = is_in_blocks ? block_side : shape.layout.pitch,
                        .piece_stride = 0,
                        .place = array * (field_bytes / rule_.value_bytes) + column,
                        .field = small(field),
                        .length = small(length),
                        .pieces = 1};
        if (tile_.moves.size() == first || !append(tile_.moves.back(), move)) tile_.moves.push_back(move);
      }
    }
  }

  /// Makes a move the last piece of another, if it fits. Blocks side by side mostly lie one after the other,
  /// and absent ones are all the same.
  static bool append(Move& to, const Move& piece) {
    const std::int64_t stride = to.pieces > 1 ? to.piece_stride : piece.index == to.index ? 0 : block_cells;
    if (piece.length != to.length || piece.place != to.place + to.pieces * to.length ||
        piece.index != to.index + to.pieces * stride)
      return false;
    to.piece_stride = static_cast<int>(stride);
    ++to.pieces;
    return true;
  }

  Tile& tile_;
  const VariantMap& variants_;
  const Grid& grid_;
  const RuleSpec& rule_;
  Extent extent_ = grid_.stored_extent();
  int line_ = line_bytes / rule_.value_bytes;
};

}  // namespace

void plan_moves(Tile& tile, const VariantMap& variants, const Grid& grid, const RuleSpec& rule) {
  MovePlanner(tile, variants, grid, rule).plan();
}

}  // namespace stencilsim::cpu
