// How every engine runs a pass on a cell, whatever its storage.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim {

#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <int Axis, class Rule, class Place>
STENCILSIM_INLINE typename Rule::AxisValues axis_values_at([[maybe_unused]] const Rule& rule,
                                                           [[maybe_unused]] const Place& place,
                                                           [[maybe_unused]] int at) {
  if constexpr (requires { place.template axis_values<Axis>(); }) {
    return place.template axis_values<Axis>();
  } else {
    return rule.axis_values(Axis, at);
  }
}

/// Gathers what a pass sees of one cell, through an engine's own storage: place.get<Field, Dx, Dy>(), and
/// place.step_values(step) or place.axis_values<Axis>() if the engine has a nearer copy than the rule's.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Pass, Features With, class Rule, class Place>
STENCILSIM_INLINE void read_cell([[maybe_unused]] const Rule& rule, const Place& place,
                                 Cell<Rule, Pass, With>& cell) {
  if constexpr (requires { place.step_values(cell.step); } && HasStepValues<Rule>) {
    cell.of_step = place.step_values(cell.step);
  } else if constexpr (HasStepValues<Rule>) {
    cell.of_step = rule.step_values[cell.step];
  }
  if constexpr (needs_axis_values<Rule, With, 0>) cell.of_axis[0] = axis_values_at<0>(rule, place, cell.x);
  if constexpr (needs_axis_values<Rule, With, 1>) cell.of_axis[1] = axis_values_at<1>(rule, place, cell.y);
  for_constants<is_per_layer<Rule, Pass> ? field_count<Rule> : first_layered<Rule>>(
      [](int f) { return Rule::fields[f].used_with(With); },
      [&]<int F>() { cell.own[F] = place.template get<F, 0, 0>(); });
  const auto is_used = [](int i) { return Rule::fields[Pass::field_read(i)].used_with(With); };
  for_constants<Pass::read_count>(is_used, [&]<int I>() {
    using Read = typename Pass::template Read<I>;
    cell.others[I] = place.template get<Read::field, Read::dx, Read::dy>();
  });
}

/// Reads a cell and runs a pass on it. An engine that has already looked up the cell's key hands in what it
/// found. The cell is not returned, since g++ vectorises no loop that copies one.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Pass, Features With, class Rule, class Place, class... Found>
STENCILSIM_INLINE void work_out_cell(const Rule& rule, const Place& place, Cell<Rule, Pass, With>& cell,
                                     const Found&... found) {
  read_cell(rule, place, cell);
  if constexpr (IsKeyed<Pass> && sizeof...(Found) == 0) {
    rule.apply(Pass{}, cell, rule.layer_table[static_cast<int>(tag_in(cell[Pass::key])) + cell.layer]);
  } else {
    rule.apply(Pass{}, cell, found...);
  }
}

/// Stores what a pass writes, through place.set<Field>(value).
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Pass, Features With, class Rule, class Place>
STENCILSIM_INLINE void write_cell(const Place& place, const Cell<Rule, Pass, With>& cell) {
  for_constants<field_count<Rule>>([](int f) { return Rule::fields[f].used_with(With) && Pass::writes(f); },
                                   [&]<int F>() { place.template set<F>(cell.own[F]); });
}

template <class Pass, Features With, class Rule, class Place, class... Found>
STENCILSIM_INLINE void update_cell(const Rule& rule, const Place& place, Where where, const Found&... found) {
  Cell<Rule, Pass, With> cell{where, {}, {}, {}, {}};
  work_out_cell(rule, place, cell, found...);
  write_cell(place, cell);
}

}  // namespace stencilsim
