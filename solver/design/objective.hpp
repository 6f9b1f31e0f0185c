// The keys `maximize` and `over`: formulas of monitors' columns, and how their values become one number.
#pragma once

#include <string>
#include <vector>

#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"

namespace stencilsim::design {

schema::Keys objective_keys();

class Objective {
 public:
  /// A name of the form MONITOR.COLUMN, and where it is first written.
  struct Variable {
    std::string monitor;
    std::string column;
    Value formula;
    std::size_t offset;

    [[noreturn]] void fail(std::string_view problem) const { formula.fail_at(offset, problem); }
  };

  /// Numbers by frequency, and then by variable.
  using Table = std::vector<std::vector<double>>;

  struct Outcome {
    double value;
    /// What `slopes` are the derivatives of.
    double smooth;
    /// The root mean square of all formulas' values.
    double size;
    Table slopes;
  };

  /// Whether the slopes are those of the objective itself, or those of a soft minimum in place of `worst`.
  enum class Kinks : std::uint8_t { kept, rounded };

  /// Reads a record that has objective_keys().
  explicit Objective(const Value& keys);

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] Outcome at(const Table& variables, Kinks kinks = Kinks::kept) const;

 private:
  int number_of(const Value& formula, const Reference& reference);

  bool takes_worst_;
  std::vector<Variable> variables_;
  /// For each formula: its value, and then its derivative by each variable.
  std::vector<expression::Function> formulas_;
};

}  // namespace stencilsim::design
