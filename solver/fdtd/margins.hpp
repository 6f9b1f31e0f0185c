#pragma once

#include <algorithm>
#include <vector>

#include "kernels/core/field_store.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/rules/bloch_margins.hpp"
#include "solver/fdtd/sheets.hpp"

namespace stencilsim::fdtd {

/// Keeps the margins of Sheets filled. It holds no state: a checkpoint has the margins with the fields.
template <class Rule>
class Margins {
 public:
  Margins(const Grid& grid, const YeeGrid& yee_grid)
      : grid_(grid), sheets_(yee_grid), cells_(grid.device(), margin_cells(yee_grid.bloch)) {}

  /// The most steps that may be taken at once.
  [[nodiscard]] int interval() const {
    return sheets_.refill_interval() > 0 ? sheets_.refill_interval() : Fault::last_step;
  }

  /// Refills them if that is due before this step. Returns how many steps they then allow.
  int prepare(std::int64_t step, FieldStore<Rule>& store) const {
    if (cells_.size() == 0) return interval();
    const auto spoilt = static_cast<int>(step % interval());
    if (spoilt == 0) refill(store);
    return interval() - spoilt;
  }

 private:
  using Refill = rules::RefillMargins<typename Rule::Real>;
  static_assert(std::ranges::count(Rule::fields, Role::state, &FieldSpec::role) <= Refill::most_states);

  [[nodiscard]] std::vector<rules::MarginCell> margin_cells(const Bloch& bloch) const {
    const SheetAxis& x = sheets_.x();
    const SheetAxis& y = sheets_.y();
    std::vector<rules::MarginCell> cells;
    const auto add = [&](int first, int end, int j) {
      for (int i = first; i < end; ++i) {
        const std::complex<double> turn = bloch.phase({x.period(i), y.period(j)});
        cells.push_back({i, j, x.stored(x.point(i)), y.stored(y.point(j)), turn.real(), turn.imag()});
      }
    };
    for (int j = 0; j < y.size(); ++j) {
      add(0, x.margin, j);
      add(x.margin + (y.period(j) == 0 ? x.points : 0), x.span(), j);
    }
    return cells;
  }

  void refill(FieldStore<Rule>& store) const {
    Refill map{cells_.data(), static_cast<std::int64_t>(cells_.size()), sheets_.x().pitch()};
    for (const auto& [field, layers, layer_size] : states_)
      map.states[map.state_count++] = {store[field].data(), store[field].view().layout, layers, layer_size};
    const auto portions = static_cast<int>(ceil_div<std::int64_t>(map.cell_count, Refill::portion));
    for_each(grid_.device(), {Refill::portion, portions}, map);
  }

  struct State {
    int field;
    int layers;
    std::int64_t layer_size;
  };

  /// Those that the grid has anywhere.
  [[nodiscard]] std::vector<State> stored_states() const {
    std::vector<State> states;
    for (int f = 0; cells_.size() > 0 && f < field_count<Rule>; ++f) {
      const FieldSpec spec = Rule::fields[f];
      if (spec.role == Role::state && (spec.feature == 0 || grid_.features().count_blocks(spec.feature) > 0))
        states.push_back(
            {f, spec.layered ? grid_.layers() : 1, Grid::field_size(grid_.features(), spec.feature)});
    }
    return states;
  }

  const Grid& grid_;
  Sheets sheets_;
  Buffer<rules::MarginCell> cells_;
  std::vector<State> states_ = stored_states();
};

}  // namespace stencilsim::fdtd
