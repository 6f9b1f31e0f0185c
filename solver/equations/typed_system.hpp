#pragma once

#include "solver/phase_field/domain/initial.hpp"
#include "solver/phase_field/system/formula_reader.hpp"
#include "solver/phase_field/system/system.hpp"

namespace stencilsim::equations {

using namespace phase_field;

/// The system that a case types out, with what else its keys say of the fields.
class TypedSystem {
 public:
  struct Let {
    Value keys;
    Expr value;
  };
  struct FieldKeys {
    Value keys;
    std::optional<FormulaReader::Member> member;
    std::optional<Initial> initial = {};
  };

  /// Records each mistake, and then throws AlreadyReported if there was any.
  TypedSystem(const Value& root, const Mesh& mesh, Diagnostics& diagnostics);

  [[nodiscard]] Domain::Edge edge() const;
  /// The formulas that a step works out, and that depend on t.
  [[nodiscard]] std::vector<Expr> formulas_of_time() const;

  System system;
  FormulaReader formulas;
  /// For each of the system's fields.
  std::vector<FieldKeys> fields;
  std::vector<FormulaReader::Family> families;
  /// In the case's order.
  std::vector<Let> lets;

 private:
  void claim_name(const Value& keys, const std::string& name) const;
  void declare_field(const Value& keys);
  void read_lets(Diagnostics& diagnostics);
  void read_energy();
  void read_terms(int field, Diagnostics& diagnostics);
  void read_mobilities(int field);
  void read_walls(int field);
  Formula initial_formula(const Value& formula, int field);
  void check_rates_for_cycles();
  [[nodiscard]] bool has_wall(int wall) const;
  /// All formulas of a field's rate.
  [[nodiscard]] std::vector<Expr> terms_of(int field) const;
  /// Like Diagnostics::attempt(), but it remembers a failure.
  void attempt(Diagnostics& diagnostics, const std::function<void()>& read) {
    has_failed_ |= !diagnostics.attempt(read);
  }

  const Value& root_;
  Mesh mesh_;
  bool has_failed_ = false;
};

}  // namespace stencilsim::equations
