#pragma once

#include <array>

#include "kernels/core/engine.hpp"

namespace stencilsim {

/// Owns every field that a rule loads or stores, for stepping in place.
template <StencilRule Rule>
class FieldStore {
 public:
  using Real = typename Rule::Real;

  explicit FieldStore(const Grid& grid) {
    for (int f = 0; f < field_count<Rule>; ++f) {
      const FieldSpec spec = Rule::fields[f];
      if (copies(spec) > 0) current_[f] = Field<Real>(grid, spec);
      if (copies(spec) > 1) previous_[f] = Field<Real>(grid, spec);
    }
  }

  /// With an extent alone, the least that any grid of that size takes.
  static double bytes(Extent extent) {
    return bytes_of([&](FieldSpec spec) { return spec.feature == 0 ? Grid::field_size(extent) : 0; });
  }
  static double bytes(const FeatureMap& features, int layers = 0) {
    return bytes_of([&](FieldSpec spec) { return Grid::field_size(features, spec, layers); });
  }

  Field<Real>& operator[](int field) { return current_[field]; }
  const Field<Real>& operator[](int field) const { return current_[field]; }
  /// A state as it was before the last launch.
  [[nodiscard]] const Field<Real>& previous(int field) const { return previous_[field]; }

  [[nodiscard]] FieldBindings<Rule> bindings() {
    FieldBindings<Rule> bindings;
    for (int f = 0; f < field_count<Rule>; ++f) {
      const FieldSpec spec = Rule::fields[f];
      bindings[f] = {spec.loaded() ? &current_[f] : nullptr, spec.stored() ? &current_[f] : nullptr,
                     copies(spec) > 1 ? &previous_[f] : nullptr};
    }
    return bindings;
  }

 private:
  static constexpr int copies(FieldSpec spec) { return (spec.loaded() ? 1 : 0) + (spec.stored() ? 1 : 0); }

  template <class Size>
  static double bytes_of(const Size& field_size) {
    double values = 0;
    for (const FieldSpec spec : Rule::fields) values += copies(spec) * static_cast<double>(field_size(spec));
    return values * sizeof(Real);
  }

  std::array<Field<Real>, field_count<Rule>> current_;
  std::array<Field<Real>, field_count<Rule>> previous_;
};

}  // namespace stencilsim
