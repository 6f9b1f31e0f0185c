#pragma once

#include <algorithm>
#include <vector>

#include "kernels/core/field_store.hpp"
#include "kernels/core/maps.hpp"
#include "kernels/rules/bloch_margins.hpp"
#include "solver/fdtd/space/bloch_layout.hpp"

namespace stencilsim::fdtd {

/// Keeps the margins of BlochLayout filled. It holds no state: a checkpoint has the margins with the fields.
template <class Rule>
class Margins {
 public:
  Margins(const Grid& grid, const YeeGrid& yee_grid)
      : grid_(grid), layout_(yee_grid), cells_(grid.device(), margin_cells(yee_grid.bloch)) {}

  /// The most steps that may be taken at once.
  [[nodiscard]] int interval() const {
    return layout_.refill_interval() > 0 ? layout_.refill_interval() : Fault::last_step;
  }

  /// Refills the margins if that is due before this step. Returns how many steps they then allow.
  int prepare(std::int64_t step, FieldStore<Rule>& store) const {
    if (layout_.refill_interval() == 0) return interval();
    const auto spoilt = static_cast<int>(step % interval());
    if (spoilt == 0 && cells_.size() > 0) refill(store);
    return interval() - spoilt;
  }

 private:
  using Refill = rules::RefillMargins<typename Rule::Real>;
  static_assert(std::ranges::count(Rule::fields, Role::state, &FieldSpec::role) <= Refill::most_states);

  [[nodiscard]] std::vector<rules::MarginCell> margin_cells(const Bloch& bloch) const {
    const BlochAxis& x = layout_.x();
    const BlochAxis& y = layout_.y();
    std::vector<rules::MarginCell> cells;
    const Slab& slab = grid_.slab();
    for (int row = 0; row < slab.stored().count; ++row) {
      const int j = slab.grid_row(row);
      const std::vector<Slab::Copy> sources = slab.copies_of({y.stored(y.point(j)), 1});
      if (sources.empty()) continue;
      const auto add = [&](int first, int end) {
        for (int i = first; i < end; ++i) {
          const std::complex<double> turn = bloch.phase({x.period(i), y.period(j)});
          cells.push_back(
              {i, row, x.stored(x.point(i)), sources.front().stored_row, turn.real(), turn.imag()});
        }
      };
      add(0, x.margin);
      add(x.margin + (y.period(j) == 0 ? x.points : 0), x.span());
    }
    return cells;
  }

  void refill(FieldStore<Rule>& store) const {
    Refill map{cells_.data(), static_cast<std::int64_t>(cells_.size()), layout_.x().pitch(),
               grid_.node_view()};
    for (int f = 0; f < field_count<Rule>; ++f) {
      if (const FieldSpec spec = Rule::fields[f]; spec.in_nodes) {
        map.node_states = store[f].data();
      } else if (spec.role == Role::state && grid_.has(spec.feature)) {
        map.states[map.state_count++] = {store[f].data(), grid_.shape(spec)};
      }
    }
    const auto portions = static_cast<int>(ceil_div<std::int64_t>(map.cell_count, Refill::portion));
    for_each(grid_.device(), {Refill::portion, portions}, map);
  }

  const Grid& grid_;
  BlochLayout layout_;
  Buffer<rules::MarginCell> cells_;
};

}  // namespace stencilsim::fdtd
