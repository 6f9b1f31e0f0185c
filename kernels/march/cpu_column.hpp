// A march on one CPU thread. Each sheet keeps its last few planes of the column's tile in the cache.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/generated/pass_rows.hpp"
#include "kernels/march/column.hpp"
#include "kernels/march/cpu_ring.hpp"

namespace stencilsim::march {

/// A pipeline with its passes as machine code.
template <class Real, class T>
struct CpuPipeline {
  CpuPipeline(const RuleProgram& program, int steps, Extent tile, int grid_width, InstructionSet vectors)
      : line(program, static_cast<int>(program.variants.size()) - 1, steps),
        ring(line, tile, grid_width, sizeof(Real)) {
    for (const Stage& stage : line.stages) {
      const auto place_of = [&](Input tap) {
        return expression::RowPlace{
            1 + tap.dz, ring.start_of(stage.sheet_of.at(tap.index)) + tap.dy * ring.pitch + tap.dx};
      };
      std::vector<expression::RowPlace> outputs;
      for (const int sheet : stage.writes) outputs.push_back({1, ring.start_of(sheet)});
      passes.emplace_back();
      for (const expression::Function& function : stage.pass->of_variant)
        passes.back().emplace_back(program, function, place_of, outputs, vectors);
    }
  }

  Pipeline line;
  Ring ring;
  /// For each stage, its variants.
  std::vector<std::vector<generated::PassRows<Real, T>>> passes;
};

template <class Real, class T>
class ColumnMarch {
 public:
  ColumnMarch(const Grid& grid, const CpuPipeline<Real, T>& code, const Advance& advance, int round,
              const Column& column)
      : grid_(grid), code_(code), advance_(advance), round_(round), column_(column), spans_(line_.lag + 1) {
    struct alignas(64) Line {
      Real values[64 / sizeof(Real)];
    };
    thread_local std::vector<Line> memory;
    memory.resize(std::max(memory.size(), ring_.values() / ring_.line_values));
    memory_ = memory.front().values;
  }

  /// Returns the first fault.
  Fault::Key run() {
    for (int turn = column_.z - line_.rim; turn < column_.z + column_.depth + line_.lag; ++turn) {
      find_spans(turn);
      work(turn);
    }
    return fault_;
  }

 private:
  /// Cells of the tile's rows, in whole cache lines, that one variant serves.
  struct Span {
    Rows rows;
    int begin;
    int end;
    int variant;
  };

  [[nodiscard]] int column_of(int cell) const { return column_.x - ring_.rim_x + cell; }
  [[nodiscard]] int stored_row(int z, int row) const {
    return wrapped(z, planes_) * plane_ + wrapped(column_.y - line_.rim + row, plane_);
  }
  [[nodiscard]] Real* slot_of(int z) const {
    return memory_ + std::size_t{1} * wrapped(z, ring_.slots) * ring_.slot_values;
  }
  std::vector<Span>& spans_of(int z) { return spans_[wrapped(z, line_.lag + 1)]; }
  [[nodiscard]] Layout layout_of(int field) const {
    return series_.layouts[layout_index(program_.fields[field].feature)];
  }

  void find_spans(int z) {
    std::vector<Span>& spans = spans_of(z);
    spans.clear();
    const Features needed = program_.variants.front().features & generated::filled;
    if (needed == 0 && !grid_.has(generated::at_walls)) return spans.push_back(whole_plane_);
    const int end = round_up(column_.width + 2 * ring_.rim_x, ring_.line_values);
    for (Rows rows{0, 0}; rows.end() < rows_;) {
      const int y = stored_row(z, rows.end());
      rows = {rows.end(), std::min({block_side - y % block_side, plane_ - y % plane_, rows_ - rows.end()})};
      for (int x = 0; x < end; x += ring_.line_values) {
        const Features found = grid_.features().within({column_of(x), y, ring_.line_values, 1});
        if ((found & needed) != needed) continue;
        const int variant =
            (found & generated::at_walls) != 0 ? static_cast<int>(program_.variants.size()) - 1 : 0;
        const bool goes_on = !spans.empty() && spans.back().rows.first == rows.first &&
                             spans.back().end == x && spans.back().variant == variant;
        if (!goes_on) spans.push_back({rows, x, x, variant});
        spans.back().end += ring_.line_values;
      }
      // With the padding, whole rows are one stretch.
      if (!spans.empty() && spans.back().begin == 0 && spans.back().end == end)
        spans.back().end = ring_.pitch;
    }
  }

  /// A field that covers the grid is moved in whole rows, whatever their variants.
  std::span<const Span> spans_to_move(int sheet, int z) {
    if (program_.fields[line_.sheets[sheet].field].feature == 0) return {&whole_plane_, 1};
    return spans_of(z);
  }

  /// Calls visit(span) for the parts of plane z's spans that lie within `rim` of the column.
  template <class Visit>
  void for_spans(std::span<const Span> spans, int z, int rim, const Visit& visit) const {
    if (z < column_.z - rim || z >= column_.z + column_.depth + rim) return;
    const Rows band{line_.rim - rim, column_.height + 2 * rim};
    for (Span span : spans) {
      span.rows = span.rows & band;
      if (span.rows.count > 0) visit(span);
    }
  }

  void work(int turn) {
    for (int s = 0; s < std::ssize(line_.sheets); ++s) {
      if (!line_.sheets[s].is_loaded) continue;
      const int z = turn - line_.sheets[s].lag;
      for_spans(spans_to_move(s, z), z, line_.rim, [&](const Span& span) { load(s, z, span); });
      close_rows(s, z);
    }
    for (int s = 0; s < std::ssize(line_.stages); ++s) {
      const int z = turn - line_.stages[s].lag;
      for_spans(spans_of(z), z, line_.stages[s].rim, [&](const Span& span) { apply(s, z, span); });
      for (const int sheet : line_.stages[s].writes) close_rows(sheet, z);
    }
    for (const int s : line_.results) {
      const int z = turn - line_.sheets[s].lag;
      for_spans(spans_to_move(s, z), z, 0, [&](const Span& span) { store(s, z, span); });
    }
  }

  void close_rows(int sheet, int z) const {
    if (!ring_.closes_rows || !line_.sheets[sheet].is_read_along_x) return;
    const int width = column_.width;
    Real* row = slot_of(z) + ring_.start_of(sheet);
    for (int i = 0; i < rows_; ++i, row += ring_.pitch) {
      row[-1] = row[width - 1];
      row[width] = row[0];
    }
  }

  /// Calls move(place in the ring, index in the field, count, x, stored row) for each piece that is
  /// contiguous in both.
  template <class Move>
  void for_pieces(int sheet, int z, const Span& span, const Move& move) const {
    const Layout layout = layout_of(line_.sheets[sheet].field);
    const int width = series_.extent.width;
    const int first_x = wrapped(column_of(span.begin), width);
    const int plane_end = stored_row(z, 0) / plane_ * plane_ + plane_;
    Real* cells = slot_of(z) + ring_.start_of(sheet) + span.rows.first * ring_.pitch;
    for (int rows = span.rows.count, y = stored_row(z, span.rows.first); rows > 0; --rows) {
      for (int cell = span.begin, x = first_x, count = 0; cell < span.end; cell += count) {
        count = std::min(
            {span.end - cell, width - x, layout.blocks != nullptr ? block_side - x % block_side : width});
        move(cells + cell, layout.index(x, y), count, x, y);
        x = x + count < width ? x + count : 0;
      }
      cells += ring_.pitch;
      if (++y == plane_end) y -= plane_;
    }
  }

  /// Copies a piece and fetches what lies further on in the field, since the hardware's prefetcher is slow to
  /// take up each row. Returns whether all values are finite.
  [[gnu::always_inline]] static bool copy(const Real* from, Real* to, int count, const Real* in_field) {
    using Values [[gnu::vector_size(32)]] = Real;
    using Bits [[gnu::vector_size(32)]] = Tag<Real>;
    constexpr int lanes = sizeof(Values) / sizeof(Real);
    constexpr int ahead = 2048 / sizeof(Real);
    // 0 times a value is NaN unless that is finite.
    Bits faults{};
    int i = 0;
    for (Values values; i + lanes <= count; i += lanes) {
      __builtin_prefetch(in_field + i + ahead);
      std::memcpy(&values, from + i, sizeof values);
      std::memcpy(to + i, &values, sizeof values);
      faults |= reinterpret_cast<Bits>(values * Values{});
    }
    Tag<Real> any = 0;
    for (; i < count; ++i) any |= tag_in((to[i] = from[i]) * 0);
    for (int lane = 0; lane < lanes; ++lane) any |= faults[lane];
    return any << 1 == 0;
  }

  void load(int sheet, int z, Span span) const {
    span.end = std::min(span.end, column_.width + 2 * ring_.rim_x);
    const int field = line_.sheets[sheet].field;
    if (!program_.fields[field].used_with(program_.variants[span.variant].features)) return;
    const auto* const values = static_cast<const Real*>(advance_.arrays[field].source(round_));
    cpu::run_with(grid_.device().options().widest_vectors, [&] {
      for_pieces(sheet, z, span, [&](Real* cells, std::int64_t index, int count, int /*x*/, int /*y*/) {
        copy(values + index, cells, count, values + index);
      });
    });
  }

  void apply(int stage, int z, const Span& span) const {
    typename generated::PassRows<Real, T>::Runner run_on(
        code_.passes[stage][span.variant], rule_, series_.first_step(round_) + line_.stages[stage].step);
    const bool draws = rule_.noise.row != nullptr;
    const int together = span.end - span.begin == ring_.pitch && !draws ? span.rows.count : 1;
    const std::array slots{slot_of(z - 1), slot_of(z), slot_of(z + 1)};
    for (int row = span.rows.first; row < span.rows.end(); row += together) {
      run_on(slots, row * ring_.pitch + span.begin, together * (span.end - span.begin), column_of(span.begin),
             draws ? wrapped(series_.first_row + stored_row(z, row), rule_.noise.rows) : 0);
    }
  }

  void store(int sheet, int z, Span span) {
    const int field = line_.sheets[sheet].field;
    auto* const values = static_cast<Real*>(advance_.arrays[field].target(round_));
    span.begin = std::max(span.begin, ring_.rim_x);
    span.end = std::min(span.end, ring_.rim_x + column_.width);
    cpu::run_with(grid_.device().options().widest_vectors, [&] {
      for_pieces(sheet, z, span, [&](const Real* cells, std::int64_t index, int count, int x, int y) {
        if (!layout_of(field).stores(index)) return;
        if (copy(cells, values + index, count, values + index) || sheet != line_.results.front()) return;
        const auto first =
            std::find_if(cells, cells + count, [](Real value) { return !std::isfinite(value); }) - cells;
        fault_ = std::min(fault_,
                          series_.fault_at(series_.first_step(round_ + 1), x + static_cast<int>(first), y));
      });
    });
  }

  const Grid& grid_;
  const CpuPipeline<Real, T>& code_;
  const Pipeline& line_ = code_.line;
  const Ring& ring_ = code_.ring;
  const Advance& advance_;
  const Series& series_ = advance_.series;
  const generated::HostRule& rule_ = *static_cast<const generated::HostRule*>(advance_.rule);
  const RuleProgram& program_ = *rule_.program;
  int round_;
  Column column_;
  int plane_ = grid_.slab().plane;
  int planes_ = series_.extent.height / plane_;
  int rows_ = column_.height + 2 * line_.rim;
  Span whole_plane_{{0, rows_}, 0, ring_.pitch, 0};
  /// For the planes that some stage still has to do.
  std::vector<std::vector<Span>> spans_;
  Real* memory_;
  Fault::Key fault_ = Fault::none;
};

}  // namespace stencilsim::march
