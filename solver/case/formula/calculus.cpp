#include "solver/case/formula/calculus.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>

namespace stencilsim {
namespace {

/// Runs a formula on other things than numbers. apply(operation, arguments) gives each result.
template <class T, class FromNumber, class Apply>
T interpret(const Formula& formula, const T& variable, const FromNumber& from_number, const Apply& apply) {
  std::vector<T> stack;
  for (const Formula::Instruction& step : formula.program()) {
    if (step.operation == nullptr) {
      stack.push_back(step.variable >= 0 ? variable : from_number(step.number));
      continue;
    }
    const std::size_t first = stack.size() - step.operation->arity;
    stack[first] = apply(*step.operation, &stack[first]);
    stack.resize(first + 1);
  }
  return stack.front();
}

/// The first and second partial derivatives of an operation f(a, b).
struct Partials {
  double a = 0;
  double aa = 0;
  double b = 0;
  double bb = 0;
  double ab = 0;
};

struct Derivative {
  std::string_view name;
  Partials (*at)(double a, double b, double f);
};

/// 0, even if the other factor is not finite: a constant has no say in a derivative.
double times(double factor, double other) { return factor == 0 ? 0 : factor * other; }

Partials of_power(double a, double b, double f) {
  const double log = std::log(a);
  return {times(b, std::pow(a, b - 1)), times(b * (b - 1), std::pow(a, b - 2)), times(f, log),
          times(f, log * log), std::pow(a, b - 1) * (1 + b * log)};
}

Partials of_atan2(double a, double b, double /*f*/) {
  const double r2 = a * a + b * b;
  return {b / r2, -2 * a * b / (r2 * r2), -a / r2, 2 * a * b / (r2 * r2), (a * a - b * b) / (r2 * r2)};
}

Partials of_erf(double a, double /*b*/, double /*f*/) {
  const double bell = 2 * std::numbers::inv_sqrtpi * std::exp(-a * a);
  return {bell, -2 * a * bell};
}

Partials flat(double /*a*/, double /*b*/, double /*f*/) { return {}; }
Partials of_choice(double a, double /*b*/, double f) { return f == a ? Partials{.a = 1} : Partials{.b = 1}; }

using D = double;
using P = Partials;
constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr double log10e = std::numbers::log10e;

constexpr auto derivatives = std::to_array<Derivative>({
    {"+", [](D, D, D) { return P{.a = 1, .b = 1}; }},
    {"-", [](D, D, D) { return P{.a = 1, .b = -1}; }},
    {"*", [](D a, D b, D) { return P{.a = b, .b = a, .ab = 1}; }},
    {"/", [](D, D b, D f) { return P{1 / b, 0, -f / b, 2 * f / (b * b), -1 / (b * b)}; }},
    {"^", of_power},
    {"sin", [](D a, D, D f) { return P{std::cos(a), -f}; }},
    {"cos", [](D a, D, D f) { return P{-std::sin(a), -f}; }},
    {"tan", [](D, D, D f) { return P{1 + f * f, 2 * f * (1 + f * f)}; }},
    {"asin", [](D a, D, D) { return P{1 / std::sqrt(1 - a * a), a / std::pow(1 - a * a, 1.5)}; }},
    {"acos", [](D a, D, D) { return P{-1 / std::sqrt(1 - a * a), -a / std::pow(1 - a * a, 1.5)}; }},
    {"atan", [](D a, D, D) { return P{1 / (1 + a * a), -2 * a / std::pow(1 + a * a, 2)}; }},
    {"atan2", of_atan2},
    {"sinh", [](D a, D, D f) { return P{std::cosh(a), f}; }},
    {"cosh", [](D a, D, D f) { return P{std::sinh(a), f}; }},
    {"tanh", [](D, D, D f) { return P{1 - f * f, -2 * f * (1 - f * f)}; }},
    {"exp", [](D, D, D f) { return P{f, f}; }},
    {"log", [](D a, D, D) { return P{1 / a, -1 / (a * a)}; }},
    {"log10", [](D a, D, D) { return P{log10e / a, -log10e / (a * a)}; }},
    {"sqrt", [](D a, D, D f) { return P{0.5 / f, -0.25 / (a * f)}; }},
    {"abs", [](D a, D, D) { return P{a < 0 ? -1.0 : 1.0}; }},
    {"mod", [](D a, D b, D) { return P{.a = 1, .b = -std::floor(a / b)}; }},
    {"min", of_choice},
    {"max", of_choice},
    {"hypot",
     [](D a, D b,
        D f) { return P{a / f, b * b / (f * f * f), b / f, a * a / (f * f * f), -a * b / (f * f * f)}; }},
    {"erf", of_erf},
    {"radians", [](D, D, D) { return P{radians_per_degree}; }},
    {"degrees", [](D, D, D) { return P{1 / radians_per_degree}; }},
    {"sign", flat},
    {"floor", flat},
    {"ceil", flat},
    {"round", flat},
    {"<", flat},
    {"<=", flat},
    {">", flat},
    {">=", flat},
    {"==", flat},
    {"!=", flat},
    {"and", flat},
    {"or", flat},
    {"not", flat},
});

bool is_negation(const Operation& operation) { return operation.name == "-" && operation.arity == 1; }

Jet chain_rule(const Operation& operation, const Jet* arguments) {
  const Jet a = arguments[0];
  if (operation.name == "if") return std::isnan(a.value) ? a : arguments[a.value != 0 ? 1 : 2];
  if (is_negation(operation)) return {-a.value, -a.slope, -a.curvature};
  const Jet b = operation.arity == 2 ? arguments[1] : Jet{};
  const double value = operation.evaluate(std::array{a.value, b.value}.data());
  const auto* const rule = std::ranges::find(derivatives, operation.name, &Derivative::name);
  if (rule == derivatives.end()) throw std::logic_error(std::string(operation.name) + " lacks a derivative");
  const Partials p = rule->at(a.value, b.value, value);
  return {value, times(a.slope, p.a) + times(b.slope, p.b),
          times(a.curvature, p.a) + times(b.curvature, p.b) + times(a.slope * a.slope, p.aa) +
              times(b.slope * b.slope, p.bb) + 2 * times(a.slope * b.slope, p.ab)};
}

/// Empty for what is no polynomial.
using Terms = std::vector<double>;

Terms added(Terms a, const Terms& b, double sign) {
  a.resize(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < b.size(); ++i) a[i] += sign * b[i];
  return a;
}

Terms multiplied(const Terms& a, const Terms& b) {
  Terms terms(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) terms[i + j] += a[i] * b[j];
  }
  return terms;
}

Terms combine(const Operation& operation, const Terms* arguments) {
  constexpr double highest_power = 16;
  const Terms& a = arguments[0];
  const Terms& b = arguments[operation.arity - 1];
  if (a.empty() || b.empty()) return {};
  if (is_negation(operation)) return added({}, a, -1);
  if (operation.name == "+") return added(a, b, 1);
  if (operation.name == "-") return added(a, b, -1);
  if (operation.name == "*") return multiplied(a, b);
  if (b.size() > 1) return {};
  if (operation.name == "/") return multiplied(a, {1 / b[0]});
  if (operation.name != "^" || b[0] != std::clamp(std::round(b[0]), 0.0, highest_power)) return {};
  Terms power{1};
  for (int i = 0; i < b[0]; ++i) power = multiplied(power, a);
  return power;
}

}  // namespace

Jet differentiate(const Formula& formula, double x) {
  return interpret(formula, Jet{x, 1}, [](double number) { return Jet{number}; }, chain_rule);
}

std::optional<std::vector<double>> expand(const Formula& formula, double middle, double radius,
                                          std::size_t most_terms) {
  const Terms terms = interpret(
      formula, Terms{middle, radius}, [](double number) { return Terms{number}; },
      [&](const Operation& operation, const Terms* arguments) {
        const Terms result = combine(operation, arguments);
        return result.size() <= most_terms ? result : Terms{};
      });
  return terms.empty() ? std::nullopt : std::optional(terms);
}

}  // namespace stencilsim
