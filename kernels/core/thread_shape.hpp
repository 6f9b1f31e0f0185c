// What a rule may say of how a GPU is to hold its cells.
#pragma once

#include "kernels/core/field_spec.hpp"

namespace stencilsim {

/// The cells that one GPU thread holds, and how. No entry changes a result.
struct ThreadShape {
  int columns = 0;
  int rows = 0;
  /// This many of the first constants lie in shared memory, not in registers. Those that other cells read do
  /// not count, and neither do keys, which always lie there.
  int banked_constants = 0;
  /// The most layers that the registers hold. If it is 0, any number of layers lie in shared memory.
  int layers = 0;
  /// Whether the fields of the variant's one feature come through the stage too. The shape is then half as
  /// wide as that of the first variant, and as high.
  bool is_staged_whole = false;
  /// The constants of which one register holds the value for all cells. The variant then serves only where
  /// the FeatureMap knows them to be uniform.
  enum class Uniform : std::uint8_t { none, of_features, all } uniform = Uniform::none;

  [[nodiscard]] constexpr bool has_uniform() const { return uniform != Uniform::none; }
  /// Shapes that are meant for wide, even areas leave sites to other variants, and so spare their code.
  [[nodiscard]] constexpr bool serves_sites() const { return !has_uniform() && !is_staged_whole; }
  [[nodiscard]] constexpr bool holds_once(FieldSpec field) const {
    return field.role == Role::constant &&
           uniform >= (field.feature != 0 ? Uniform::of_features : Uniform::all);
  }
};

}  // namespace stencilsim
