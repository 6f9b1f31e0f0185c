// Takes what lies on a device into a checkpoint and out of it, in a form that suits any device and any ranks.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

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

/// The states of the whole grid's nodes, in one list. What is loaded goes into `twin` too.
template <class Real>
void keep_node_states(const Archive& archive, const std::string& name, const Grid& grid,
                      const Field<Real>& field, const Field<Real>& twin) {
  const Slab& slab = grid.slab();
  std::vector<double> row_starts(slab.period + 1);
  for (int row = 0; row < slab.own.count; ++row)
    row_starts[slab.own.first + row + 1] = static_cast<double>(grid.nodes().states_in({slab.halo + row, 1}));
  grid.team().add_up(row_starts);
  std::partial_sum(row_starts.begin(), row_starts.end(), row_starts.begin());
  const auto start_of = [&](int row) { return static_cast<std::size_t>(row_starts[row]); };
  if (start_of(slab.period) == 0) return;

  archive.keep(name, start_of(slab.period), [&](std::size_t first, std::span<double> portion) {
    // The part of the portion that some stored rows hold, and where that begins in the field.
    const auto held_by = [&](const Slab::Copy& copy) {
      const auto within = [&](int row) { return std::clamp(start_of(row), first, first + portion.size()); };
      const std::size_t begin = within(copy.of_grid.first);
      return std::pair(portion.subspan(begin - first, within(copy.of_grid.end()) - begin),
                       grid.nodes().states_before(copy.stored_row) + begin - start_of(copy.of_grid.first));
    };
    if (archive.is_loading()) {
      for (const Slab::Copy& copy : slab.copies_of({0, slab.period})) {
        const auto [part, place] = held_by(copy);
        if (part.empty()) continue;
        const std::vector<Real> values(part.begin(), part.end());
        for (Real* data : {field.data(), twin.data()})
          grid.device().upload(data + place, values.data(), values.size() * sizeof(Real));
      }
      return;
    }
    const auto [part, place] = held_by({slab.own, slab.halo});
    std::vector<Real> own(part.size());
    if (!own.empty()) grid.device().download(own.data(), field.data() + place, own.size() * sizeof(Real));
    std::ranges::copy(grid.team().joined<Real>(own), portion.begin());
  });
}

/// All states of a rule. Until the next launch, a loaded one is also its own previous value.
template <class Rule, std::size_t Count>
void keep_state(const Archive& archive, const Grid& grid, const FieldStore<Rule>& store,
                const std::array<const char*, Count>& names) {
  static_assert(std::ranges::count(Rule::fields, Role::state, &FieldSpec::role) == Count,
                "each state needs a name");
  for (int f = 0, named = 0; f < field_count<Rule>; ++f) {
    if (const FieldSpec spec = Rule::fields[f]; spec.in_nodes) {
      keep_node_states(archive, names.at(named++), grid, store[f], store.previous(f));
    } else if (spec.role == Role::state) {
      keep_field(archive, names.at(named++), grid, store[f], spec, &store.previous(f));
    }
  }
}

}  // namespace stencilsim
