// Takes what lies on a device into a checkpoint and out of it, in a form that suits any device.
#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/core/field_rows.hpp"
#include "kernels/core/field_store.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim {

/// What is loaded goes into `twin` too, if there is one.
template <class Real>
void keep_field(const Archive& archive, const std::string& name, const Grid& grid, const Field<Real>& field,
                FieldSpec spec = {}, const Field<Real>* twin = nullptr) {
  static_assert(Archive::Sheets::band_rows % block_side == 0);
  if (spec.feature != 0 && grid.features().count_blocks(spec.feature) == 0) return;
  const FieldRows<Real> rows(grid, field, spec.feature);
  const FieldRows<Real> twin_rows(grid, twin != nullptr ? *twin : field, spec.feature);
  const auto move = [&](int layer, int first_row, std::span<std::byte> bytes) {
    const std::span band(reinterpret_cast<Real*>(bytes.data()), bytes.size() / sizeof(Real));
    if (!archive.is_loading()) return rows.download(layer, first_row, band);
    rows.upload(layer, first_row, band);
    if (twin != nullptr) twin_rows.upload(layer, first_row, band);
  };
  const Precision precision = sizeof(Real) == sizeof(float) ? Precision::float32 : Precision::float64;
  archive.keep(name, {spec.layered ? grid.layers() : 1, grid.extent(), precision, move});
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

/// T is made of doubles.
template <class T>
void keep_buffer(const Archive& archive, const std::string& name, Buffer<T>& buffer) {
  constexpr std::size_t parts = sizeof(T) / sizeof(double);
  std::vector<T> values;
  archive.keep(name, buffer.size() * parts, [&](std::size_t first, std::span<double> portion) {
    values.resize(portion.size() / parts);
    if (archive.is_loading()) {
      std::memcpy(values.data(), portion.data(), portion.size_bytes());
      buffer.upload(values, first / parts);
    } else {
      buffer.download(values, first / parts);
      std::memcpy(portion.data(), values.data(), portion.size_bytes());
    }
  });
}

}  // namespace stencilsim
