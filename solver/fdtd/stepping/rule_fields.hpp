// What differs between the polarizations on a device: which field holds which coefficient.
#pragma once

#include <array>
#include <vector>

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

/// What one of a rule's constant fields holds in a cell.
template <class Real>
struct CellValue {
  int field;
  Real value;

  template <class Number>
  CellValue(int of_field, Number number) : field(of_field), value(static_cast<Real>(number)) {}
};

/// Fills the fields that values_at(x, y) lists, which are the same in every cell. x and y index the Yee grid.
template <class Rule, class Values>
void fill_cells(FieldStore<Rule>& store, const Coefficients& from, const Values& values_at) {
  using Real = typename Rule::Real;
  std::vector<Field<Real>*> fields;
  for (const CellValue<Real>& one : values_at(0, 0)) fields.push_back(&store[one.field]);
  Field<Real>::fill_together(fields, [&](int stored_y, const auto& set) {
    const int y = from.layout().y().point(stored_y);
    for (const auto [first, end, x] : from.equal_cells().runs(y)) {
      for (std::size_t i = 0; const CellValue<Real>& one : values_at(x, y))
        set(i++, first, end, [value = one.value](int /*x*/) { return value; });
    }
  });
}

template <class Real>
void fill_materials(FieldStore<rules::Tm<Real>>& store, const Coefficients& from) {
  using Rule = rules::TmLayout;
  fill_cells(store, from, [&](int x, int y) {
    const auto& [ez, hx, hy] = tm_polarization.components;
    const Coefficients::Electric e = from.electric(ez, x, y);
    return std::to_array<CellValue<Real>>({{Rule::e_coefficient, e.e_coefficient},
                                           {Rule::conductance, e.conductance},
                                           {Rule::shared_drive, e.shared_drive},
                                           {Rule::pole_set, carrying<Real>(e.pole_set)},
                                           {Rule::kerr, from.kerr({&ez, x, y})},
                                           {Rule::reluctance_x, from.reluctance(hx, x, y)},
                                           {Rule::reluctance_y, from.reluctance(hy, x, y)}});
  });
}

template <class Real>
void fill_materials(FieldStore<rules::Te<Real>>& store, const Coefficients& from) {
  using Rule = rules::TeLayout;
  fill_cells(store, from, [&](int x, int y) {
    const auto& [hz, ex, ey] = te_polarization.components;
    const Coefficients::Electric along_x = from.electric(ex, x, y);
    const Coefficients::Electric along_y = from.electric(ey, x, y);
    return std::to_array<CellValue<Real>>({{Rule::e_coefficient, along_x.e_coefficient},
                                           {Rule::ey_coefficient, along_y.e_coefficient},
                                           {Rule::coupling_x, from.coupling({&ex, x, y})},
                                           {Rule::coupling_y, from.coupling({&ey, x, y})},
                                           {Rule::conductance_x, along_x.conductance},
                                           {Rule::conductance_y, along_y.conductance},
                                           {Rule::reluctance, from.reluctance(hz, x, y)},
                                           {Rule::shared_drive_x, along_x.shared_drive},
                                           {Rule::shared_drive_y, along_y.shared_drive},
                                           {Rule::kerr_x, from.kerr({&ex, x, y})},
                                           {Rule::kerr_y, from.kerr({&ey, x, y})},
                                           {Rule::cross_kerr_x, from.cross_kerr({&ex, x, y})},
                                           {Rule::cross_kerr_y, from.cross_kerr({&ey, x, y})},
                                           {Rule::pole_set_x, carrying<Real>(along_x.pole_set)},
                                           {Rule::pole_set_y, carrying<Real>(along_y.pole_set)}});
  });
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
          store[Rule::kerr_polarization].view(),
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
          store[Rule::kerr_polarization_x].view(),
          store[Rule::kerr_polarization_y].view(),
          store[Rule::reluctance].view(),
          {grid.node_view(), grid.slab().stored().first, rule.branches,
           store.previous(Rule::branch_states).data(), store[Rule::branch_states].data()},
          rule.aspect,
          shares[0],
          shares[1],
          grid.extent()};
}

}  // namespace stencilsim::fdtd
