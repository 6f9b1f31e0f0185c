// A rule that is known only at run time, as data for every engine.
#pragma once

#include "kernels/core/rule_spec.hpp"
#include "kernels/generated/stencil_graph.hpp"

namespace stencilsim::generated {

/// The features that such a rule knows. A sparse volume stores and steps only the blocks that are `filled`.
inline constexpr Features at_walls = 1;
inline constexpr Features filled = 2;
/// The limits on a rule. With this reach, the GPU's smallest tile still owns some cells.
inline constexpr int widest_reach = 6;
inline constexpr int most_passes = 64;
inline constexpr int most_rule_fields = 400;
inline constexpr int most_operations = 20'000;
inline constexpr int most_arguments = 256;

/// What a variable of a pass stands for.
struct Input {
  enum class Kind : std::uint8_t { tap, argument, step_value, draw };

  Kind kind;
  /// The number of the field, of the argument, of the step's value or of the random stream.
  int index;
  /// For a draw these are `which` and `steps_ahead`.
  int dx = 0;
  int dy = 0;
  int dz = 0;

  [[nodiscard]] bool is_of_neighbour() const { return kind == Kind::tap && (dx != 0 || dy != 0 || dz != 0); }
  auto operator<=>(const Input&) const = default;
};

/// A field's value after a step.
struct Assignment {
  int field;
  Expr value;
};

struct RuleRequest {
  /// The caller's fields.
  std::vector<Role> roles;
  std::vector<Assignment> assignments;
  int value_bytes;
  /// Whether a pass works in float64, even if the fields are float32.
  bool is_wide;
  bool is_for_volumes = false;
  /// Whether all fields lie only in the `filled` blocks. No cell of those may depend on one of the others.
  bool is_sparse = false;
};

struct RuleProgram {
  struct Pass {
    std::vector<int> writes;
    /// The taps of other cells.
    std::vector<Input> reads;
    /// For each variant: from the rule's inputs to the values that the pass writes.
    std::vector<expression::Function> of_variant;

    [[nodiscard]] Margin reach() const;
  };

  /// A constant that holds what depends only on the graph's fixed values.
  struct FixedField {
    int field;
    /// Its variables are the numbers of those values.
    expression::Function definition;
  };

  /// Throws TooLarge if the rule passes a limit.
  RuleProgram(StencilGraph& stencil, const RuleRequest& request);

  /// The program has to outlive it.
  [[nodiscard]] RuleSpec spec() const {
    const int rim = reach.widest();
    return {fields, is_for_volumes ? Margin{rim, rim, rim, rim} : reach, value_bytes, {}, variants, work};
  }

  int value_bytes;
  bool is_wide;
  bool is_for_volumes;
  /// The caller's, the fixed ones, and scratch. A constant that nothing reads has become scratch.
  std::vector<FieldSpec> fields;
  std::vector<FixedField> fixed_fields;
  std::vector<Input> inputs;
  std::vector<Pass> passes;
  /// The last one has the feature at_walls.
  std::vector<Variant> variants;
  std::vector<VariantWork> work;
  Margin reach;
  /// From the graph's numbers to the inputs that are the same in all cells.
  int number_count;
  expression::Function arguments;
  expression::Function step_values;
};

}  // namespace stencilsim::generated
