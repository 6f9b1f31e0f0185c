// What differs between the polarizations on a device: which field holds which coefficient.
#pragma once

#include <functional>
#include <type_traits>

#include "kernels/core/field_store.hpp"
#include "kernels/rules/te.hpp"
#include "kernels/rules/tm.hpp"
#include "kernels/rules/yee_observers.hpp"
#include "solver/fdtd/stepping/coefficients.hpp"

namespace stencilsim::fdtd {

template <class Rule>
rules::LastTwo<typename Rule::Real> last_two(const FieldStore<Rule>& store, int field) {
  return {store.previous(field).view(), store[field].view()};
}

/// Fills a field with value(x, y), where x and y index the Yee grid. A call costs little beside finding a
/// coefficient, so `value` is no template parameter, and the loops are compiled once for all fields.
template <class Real>
void fill_parts(Field<Real>& field, const Coefficients& from,
                const std::type_identity_t<std::function<Real(int, int)>>& value) {
  field.fill(
      [&, &layout = from.layout()](int x, int y) { return value(layout.x().point(x), layout.y().point(y)); });
}

template <class Real>
void fill_materials(FieldStore<rules::Tm<Real>>& store, const Coefficients& from) {
  using Rule = rules::TmLayout;
  const auto& [ez, hx, hy] = tm_polarization.components;
  fill_parts(store[Rule::e_coefficient], from,
             [&](int x, int y) { return from.electric(ez, x, y).e_coefficient; });
  fill_parts(store[Rule::conductance], from,
             [&](int x, int y) { return from.electric(ez, x, y).conductance; });
  fill_parts(store[Rule::shared_drive], from,
             [&](int x, int y) { return from.electric(ez, x, y).shared_drive; });
  fill_parts(store[Rule::pole_set], from,
             [&](int x, int y) { return carrying<Real>(from.electric(ez, x, y).pole_set); });
  fill_parts(store[Rule::reluctance_x], from, [&](int x, int y) { return from.reluctance(hx, x, y); });
  fill_parts(store[Rule::reluctance_y], from, [&](int x, int y) { return from.reluctance(hy, x, y); });
}

template <class Real>
void fill_materials(FieldStore<rules::Te<Real>>& store, const Coefficients& from) {
  using Rule = rules::TeLayout;
  const auto& [hz, ex, ey] = te_polarization.components;
  fill_parts(store[Rule::e_coefficient], from,
             [&](int x, int y) { return from.electric(ex, x, y).e_coefficient; });
  fill_parts(store[Rule::ey_coefficient], from,
             [&](int x, int y) { return from.electric(ey, x, y).e_coefficient; });
  fill_parts(store[Rule::coupling_x], from, [&](int x, int y) { return from.coupling({&ex, x, y}); });
  fill_parts(store[Rule::coupling_y], from, [&](int x, int y) { return from.coupling({&ey, x, y}); });
  fill_parts(store[Rule::conductance_x], from,
             [&](int x, int y) { return from.electric(ex, x, y).conductance; });
  fill_parts(store[Rule::conductance_y], from,
             [&](int x, int y) { return from.electric(ey, x, y).conductance; });
  fill_parts(store[Rule::reluctance], from, [&](int x, int y) { return from.reluctance(hz, x, y); });
  fill_parts(store[Rule::shared_drive_x], from,
             [&](int x, int y) { return from.electric(ex, x, y).shared_drive; });
  fill_parts(store[Rule::shared_drive_y], from,
             [&](int x, int y) { return from.electric(ey, x, y).shared_drive; });
  fill_parts(store[Rule::pole_set_x], from,
             [&](int x, int y) { return carrying<Real>(from.electric(ex, x, y).pole_set); });
  fill_parts(store[Rule::pole_set_y], from,
             [&](int x, int y) { return carrying<Real>(from.electric(ey, x, y).pole_set); });
}

template <class Real>
rules::TmEnergy<Real> energy_of(const rules::Tm<Real>& rule, const FieldStore<rules::Tm<Real>>& store,
                                std::array<rules::EnergyShares, 2> shares, const Grid& /*grid*/) {
  using Rule = rules::TmLayout;
  return {last_two(store, Rule::ez),
          last_two(store, Rule::hx),
          last_two(store, Rule::hy),
          store[Rule::e_coefficient].view(),
          store[Rule::conductance].view(),
          store[Rule::reluctance_x].view(),
          store[Rule::reluctance_y].view(),
          rule.aspect,
          shares[0],
          shares[1]};
}

template <class Real>
rules::TeEnergy<Real> energy_of(const rules::Te<Real>& rule, const FieldStore<rules::Te<Real>>& store,
                                std::array<rules::EnergyShares, 2> shares, const Grid& grid) {
  using Rule = rules::TeLayout;
  return {last_two(store, Rule::hz),
          last_two(store, Rule::ex),
          last_two(store, Rule::ey),
          store[Rule::e_coefficient].view(),
          store[Rule::ey_coefficient].view(),
          store[Rule::coupling_x].view(),
          store[Rule::coupling_y].view(),
          store[Rule::conductance_x].view(),
          store[Rule::conductance_y].view(),
          store[Rule::reluctance].view(),
          {grid.node_view(), grid.slab().stored().first, rule.branches,
           store.previous(Rule::branch_states).data(), store[Rule::branch_states].data()},
          rule.aspect,
          shares[0],
          shares[1],
          grid.extent()};
}

}  // namespace stencilsim::fdtd
