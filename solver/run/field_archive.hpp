// Takes what lies on a device into a checkpoint and out of it, in a form that suits any device and any ranks.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/core/field_rows.hpp"
#include "kernels/core/field_store.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim {

/// Stores or loads a field under `name`. A loaded field is also written to `twin`, if there is one.
template <class Real>
void serialize_field(const Archive& archive, const std::string& name, const Grid& grid,
                     const Field<Real>& field, FieldSpec spec = {}, const Field<Real>* twin = nullptr) {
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
  archive.serialize(name, {grid.shape(spec).layers, grid.extent(), precision, move,
                           [&](Rows rows) { return !grid.slab().copies_of(rows).empty(); }});
}

/// Stores or checks how many node states each row has, so that a loading rank need not ask the others.
/// Returns the offset of each row's states among those of the whole grid, followed by their total.
inline std::vector<std::size_t> serialize_row_starts(const Archive& archive, const std::string& name,
                                                     const Grid& grid) {
  const Slab& slab = grid.slab();
  const auto in_stored_row = [&](int row) { return static_cast<double>(grid.nodes().states_in({row, 1})); };
  std::vector<double> counts(slab.period);
  if (!archive.is_loading()) {
    for (int row = 0; row < slab.own.count; ++row)
      counts[slab.own.first + row] = in_stored_row(slab.halo + row);
    grid.team().add_up(counts);
  }
  archive.serialize(name, std::span(counts));
  for (int row = 0; row < slab.stored().count; ++row) {
    if (counts[slab.grid_row(row)] != in_stored_row(row))
      throw OutputError("its '" + name + "' does not fit the case");
  }
  std::vector<std::size_t> starts{0};
  for (const double count : counts) starts.push_back(starts.back() + static_cast<std::size_t>(count));
  return starts;
}

/// Stores or loads the states of the whole grid's nodes, as one list. Loaded ones also go to `twin`.
template <class Real>
void serialize_node_states(const Archive& archive, const std::string& name, const Grid& grid,
                           const Field<Real>& field, const Field<Real>& twin) {
  const Slab& slab = grid.slab();
  const std::vector<std::size_t> starts = serialize_row_starts(archive, name + "_per_row", grid);
  archive.serialize(name, starts.back(), [&](std::size_t first, std::span<double> portion) {
    // The part of the portion that some stored rows hold, and where that begins in the field.
    const auto held_by = [&](const Slab::Copy& copy) {
      const auto within = [&](int row) { return std::clamp(starts[row], first, first + portion.size()); };
      const std::size_t begin = within(copy.of_grid.first);
      return std::pair(portion.subspan(begin - first, within(copy.of_grid.end()) - begin),
                       grid.nodes().states_before(copy.stored_row) + begin - starts[copy.of_grid.first]);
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

/// Stores or loads all states of a rule, each under its FieldSpec::name. Until the next launch, a loaded
/// state is also its own previous value.
template <class Rule>
void serialize_state(const Archive& archive, const Grid& grid, const FieldStore<Rule>& store) {
  constexpr auto lacks_name = [](FieldSpec spec) { return spec.role == Role::state && *spec.name == '\0'; };
  static_assert(std::ranges::none_of(Rule::fields, lacks_name), "each state needs a name");
  for (int f = 0; f < field_count<Rule>; ++f) {
    const FieldSpec spec = Rule::fields[f];
    if (spec.role != Role::state) continue;
    if (!spec.in_nodes) {
      serialize_field(archive, spec.name, grid, store[f], spec, &store.previous(f));
    } else if (grid.has(spec.feature)) {
      serialize_node_states(archive, spec.name, grid, store[f], store.previous(f));
    }
  }
}

}  // namespace stencilsim
