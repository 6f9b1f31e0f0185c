// Sorts the assignments of a step into passes.
#pragma once

#include "kernels/generated/rule_program.hpp"

namespace stencilsim::generated {

/// A step whose variables are Inputs.
struct StepDraft {
  expression::Graph graph{most_nodes};
  std::vector<Input> inputs;
  std::vector<FieldSpec> fields;
  /// Each comes after those whose scratch it reads. All read the states from before the step.
  std::vector<Assignment> assignments;

  Expr input(Input wanted);
  Expr tap(int field, int dx = 0, int dy = 0, int dz = 0) {
    return input({Input::Kind::tap, field, dx, dy, dz});
  }
  int add_field(FieldSpec spec);
  [[nodiscard]] std::vector<Input> taps_in(Expr value) const;

 private:
  std::map<Input, int> variables_;
};

/// The assignments of each pass. It may add scratch: a pass must not write what it reads from neighbours, and
/// may read only so many rows of them. If it `may_round`, long calculations that several passes share go
/// through scratch too.
std::vector<std::vector<Assignment>> schedule(StepDraft& draft, bool may_round);

}  // namespace stencilsim::generated
