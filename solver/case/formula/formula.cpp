#include "solver/case/formula/formula.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stencilsim {
namespace {

using Arguments = const double*;
using enum DimensionRule;

double truth(bool holds) { return holds ? 1 : 0; }

/// A NaN must reach the check of the result, not vanish in a comparison.
double unless_nan(Arguments a, double result) { return std::isnan(a[0]) || std::isnan(a[1]) ? NAN : result; }

constexpr double degree = std::numbers::pi / 180;

constexpr std::array table{
    Operation{"+", 2, kept, [](Arguments a) { return a[0] + a[1]; }},
    Operation{"-", 2, kept, [](Arguments a) { return a[0] - a[1]; }},
    Operation{"-", 1, kept, [](Arguments a) { return -a[0]; }},
    Operation{"*", 2, product, [](Arguments a) { return a[0] * a[1]; }},
    Operation{"/", 2, quotient, [](Arguments a) { return a[0] / a[1]; }},
    Operation{"^", 2, power, [](Arguments a) { return a[1] == 2 ? a[0] * a[0] : std::pow(a[0], a[1]); }},
    Operation{"<", 2, compared, [](Arguments a) { return unless_nan(a, truth(a[0] < a[1])); }},
    Operation{"<=", 2, compared, [](Arguments a) { return unless_nan(a, truth(a[0] <= a[1])); }},
    Operation{">", 2, compared, [](Arguments a) { return unless_nan(a, truth(a[0] > a[1])); }},
    Operation{">=", 2, compared, [](Arguments a) { return unless_nan(a, truth(a[0] >= a[1])); }},
    Operation{"==", 2, compared, [](Arguments a) { return unless_nan(a, truth(a[0] == a[1])); }},
    Operation{"!=", 2, compared, [](Arguments a) { return unless_nan(a, truth(a[0] != a[1])); }},
    Operation{"and", 2, plain, [](Arguments a) { return a[0] == 0 || a[1] == 0 ? 0 : unless_nan(a, 1); }},
    Operation{"or", 2, plain,
              [](Arguments a) { return std::abs(a[0]) > 0 || std::abs(a[1]) > 0 ? 1 : unless_nan(a, 0); }},
    Operation{"not", 1, plain, [](Arguments a) { return std::isnan(a[0]) ? a[0] : truth(a[0] == 0); }},
    Operation{"if", 3, chosen, [](Arguments a) { return std::isnan(a[0]) ? a[0] : a[a[0] != 0 ? 1 : 2]; }},
    Operation{"sin", 1, plain, [](Arguments a) { return std::sin(a[0]); }},
    Operation{"cos", 1, plain, [](Arguments a) { return std::cos(a[0]); }},
    Operation{"tan", 1, plain, [](Arguments a) { return std::tan(a[0]); }},
    Operation{"asin", 1, plain, [](Arguments a) { return std::asin(a[0]); }},
    Operation{"acos", 1, plain, [](Arguments a) { return std::acos(a[0]); }},
    Operation{"atan", 1, plain, [](Arguments a) { return std::atan(a[0]); }},
    Operation{"atan2", 2, compared, [](Arguments a) { return std::atan2(a[0], a[1]); }},
    Operation{"sinh", 1, plain, [](Arguments a) { return std::sinh(a[0]); }},
    Operation{"cosh", 1, plain, [](Arguments a) { return std::cosh(a[0]); }},
    Operation{"tanh", 1, plain, [](Arguments a) { return std::tanh(a[0]); }},
    Operation{"exp", 1, plain, [](Arguments a) { return std::exp(a[0]); }},
    Operation{"log", 1, plain, [](Arguments a) { return std::log(a[0]); }},
    Operation{"log10", 1, plain, [](Arguments a) { return std::log10(a[0]); }},
    Operation{"sqrt", 1, root, [](Arguments a) { return std::sqrt(a[0]); }},
    Operation{"abs", 1, kept, [](Arguments a) { return std::abs(a[0]); }},
    Operation{"sign", 1, plain,
              [](Arguments a) { return std::abs(a[0]) > 0 ? std::copysign(1.0, a[0]) : a[0]; }},
    Operation{"floor", 1, kept, [](Arguments a) { return std::floor(a[0]); }},
    Operation{"ceil", 1, kept, [](Arguments a) { return std::ceil(a[0]); }},
    Operation{"round", 1, kept, [](Arguments a) { return std::round(a[0]); }},
    Operation{"mod", 2, kept, [](Arguments a) { return a[0] - a[1] * std::floor(a[0] / a[1]); }},
    Operation{"min", 2, kept, [](Arguments a) { return unless_nan(a, std::min(a[0], a[1])); }},
    Operation{"max", 2, kept, [](Arguments a) { return unless_nan(a, std::max(a[0], a[1])); }},
    Operation{"hypot", 2, kept, [](Arguments a) { return std::hypot(a[0], a[1]); }},
    Operation{"erf", 1, plain, [](Arguments a) { return std::erf(a[0]); }},
    Operation{"radians", 1, plain, [](Arguments a) { return a[0] * degree; }},
    Operation{"degrees", 1, plain, [](Arguments a) { return a[0] / degree; }},
};

}  // namespace

std::span<const Operation> operations() { return table; }

bool Formula::is_constant() const {
  return std::ranges::all_of(program_, [](const Instruction& step) { return step.variable < 0; });
}

double Formula::operator()(double first, double second) const {
  std::array<double, stack_size> stack;  // Clearing it would cost more than most formulas.
  stack[0] = 0;
  int size = 0;
  for (const Instruction& step : program_) {
    if (step.operation != nullptr) {
      size -= step.operation->arity;
      stack[size] = step.operation->evaluate(&stack[size]);
    } else if (step.variable >= 0) {
      stack[size] = step.variable == 0 ? first : second;
    } else {
      stack[size] = step.number;
    }
    ++size;
  }
  return stack[0];
}

}  // namespace stencilsim
