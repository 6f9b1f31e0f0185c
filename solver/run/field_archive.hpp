// Takes what lies on a device into a checkpoint and out of it, in a form that suits any device and any ranks.
#pragma once

#include <algorithm>

#include "kernels/core/field_rows.hpp"
#include "kernels/core/field_store.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim {

/// What is loaded goes into `twin` too, if there is one.
template <class Real>
void keep_field(const Archive& archive, const std::string& name, const Grid& grid, const Field<Real>& field,
                FieldSpec spec = {}, const Field<Real>* twin = nullptr) {
  if (!grid.has(spec.feature)) return;
  const auto move = [&](int layer, Rows rows, std::span<std::byte> bytes) {
    const std::span band(reinterpret_cast<Real*>(bytes.data()), bytes.size() / sizeof(Real));
    if (archive.is_loading()) {
      FieldRows(grid, field, spec.feature).upload(layer, rows.first, band);
      if (twin != nullptr) FieldRows(grid, *twin, spec.feature).upload(layer, rows.first, band);
      return;
    }
    auto next = band.begin();
    grid.team().gather<Real>(FieldRows(grid, field, spec.feature).download(layer, rows),
                             [&](std::span<const Real> part) { next = std::ranges::copy(part, next).out; });
  };
  const Precision precision = sizeof(Real) == sizeof(float) ? Precision::float32 : Precision::float64;
  archive.keep(name, {grid.shape(spec).layers, grid.extent(), precision, move,
                      [&](Rows rows) { return !grid.slab().copies_of(rows).empty(); }});
}

/// All states of a rule. Until the next launch, a loaded one is also its own previous value.
template <class Rule, std::size_t Count>
void keep_state(const Archive& archive, const Grid& grid, const FieldStore<Rule>& store,
                const std::array<const char*, Count>& names) {
  static_assert(std::ranges::count(Rule::fields, Role::state, &FieldSpec::role) == Count,
                "each state needs a name");
  for (int f = 0, named = 0; f < field_count<Rule>; ++f) {
    if (Rule::fields[f].role == Role::state)
      keep_field(archive, names.at(named++), grid, store[f], Rule::fields[f], &store.previous(f));
  }
}

}  // namespace stencilsim
