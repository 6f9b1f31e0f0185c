// A parsed formula, ready to evaluate.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace stencilsim {

/// How the dimension of a result follows from those of the arguments.
enum class DimensionRule : std::uint8_t { plain, kept, compared, product, quotient, power, root, chosen };

/// An operator or a function.
struct Operation {
  std::string_view name;
  int arity;
  DimensionRule dimension_rule;
  double (*evaluate)(const double* arguments);
};

std::span<const Operation> operations();

class Formula {
 public:
  /// Pushes a number or a variable, or applies an operation to the top of the stack.
  struct Instruction {
    double number = 0;
    int variable = -1;
    const Operation* operation = nullptr;
  };
  static constexpr int stack_size = 2048;

  explicit Formula(double constant = 0) : program_{{constant}} {}
  /// In postfix order, within stack_size.
  explicit Formula(std::vector<Instruction> program) : program_(std::move(program)) {}

  [[nodiscard]] std::span<const Instruction> program() const { return program_; }
  [[nodiscard]] bool is_constant() const;
  /// The variables come in the order that the key declares.
  double operator()(double first = 0, double second = 0) const;

 private:
  std::vector<Instruction> program_;
};

}  // namespace stencilsim
