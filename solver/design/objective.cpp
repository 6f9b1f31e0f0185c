#include "solver/design/objective.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/expression/derivative.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::design {
namespace {

/// A soft minimum of values whose root mean square is `size`, and its derivative by each. Its softness
/// follows the size, so that units do not matter.
double soft_minimum(const std::vector<double>& values, double size, std::vector<double>& weights) {
  constexpr double softness = 0.02;
  const auto count = static_cast<double>(values.size());
  const double least = std::ranges::min(values);
  const double width = softness * size;
  std::ranges::transform(values, weights.begin(),
                         [&](double value) { return std::exp((least - value) / width); });
  const double total = std::reduce(weights.begin(), weights.end());
  const double soft = least - width * std::log(total / count);
  const double by_size =
      (soft - std::inner_product(values.begin(), values.end(), weights.begin(), 0.0) / total) / size;
  for (std::size_t i = 0; i < values.size(); ++i)
    weights[i] = weights[i] / total + by_size * values[i] / count / size;
  return soft;
}

}  // namespace

schema::Keys objective_keys() {
  using namespace schema;
  constexpr int most_formulas = 64;
  return {
      required("maximize", either({open_formula(), list(open_formula(), 1, most_formulas)}),
               "A formula of MONITOR.COLUMN, or a list of them, taken at each frequency of its monitors."),
      with_default("over", choice({"worst", "mean"}), "worst",
                   "Whether the objective is the least of all those values, or their mean.")};
}

Objective::Objective(const Value& keys) : takes_worst_(keys["over"].is("worst")) {
  const Value& given = keys["maximize"];
  expression::Graph graph;
  std::vector<expression::Expr> results;
  for (const Value& formula : given.kind() == Value::Kind::list ? given.items() : std::span(&given, 1)) {
    std::vector<expression::Expr> own;
    for (const Reference& reference : formula.formula().references())
      own.push_back(graph.variable(number_of(formula, reference)));
    if (own.empty()) formula.fail("must name a monitor's column, such as out.forward");
    results.push_back(formula.formula().of(own));
  }
  for (const expression::Expr result : results) {
    std::vector outputs{result};
    for (int i = 0; i < std::ssize(variables_); ++i) outputs.push_back(derivative(result, graph.variable(i)));
    formulas_.push_back(graph.function(outputs));
  }
}

int Objective::number_of(const Value& formula, const Reference& reference) {
  const std::string& name = reference.name;
  const std::size_t dot = name.rfind('.');
  if (reference.arguments > 0)
    formula.fail_at(reference.offset, fmt::format("there is no function {}", in_quotes(name)));
  if (dot == std::string::npos) {
    formula.fail_at(reference.offset,
                    fmt::format("{} is neither a param nor of the form MONITOR.COLUMN. A monitor's name can "
                                "stand here only if it is made of letters, digits and _",
                                in_quotes(name)));
  }
  const auto is_same = [&](const Variable& other) { return other.monitor + '.' + other.column == name; };
  const auto number = std::ranges::find_if(variables_, is_same) - variables_.begin();
  if (number == std::ssize(variables_))
    variables_.push_back({name.substr(0, dot), name.substr(dot + 1), formula, reference.offset});
  return static_cast<int>(number);
}

Objective::Outcome Objective::at(const Table& variables, Kinks kinks) const {
  Table outputs;
  std::vector<double> values;
  for (const std::vector<double>& at_frequency : variables) {
    for (const expression::Function& formula : formulas_) {
      formula.at(at_frequency.data(), outputs.emplace_back(formula.outputs.size()).data());
      values.push_back(outputs.back().front());
    }
  }
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const double size =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count);
  Outcome outcome{mean, mean, size, Table(variables.size(), std::vector<double>(variables_.size()))};
  std::vector weights(values.size(), takes_worst_ ? 0 : 1 / count);
  if (takes_worst_ && !std::isnan(size)) {
    const auto worst = std::ranges::min_element(values);
    weights[worst - values.begin()] = 1;
    outcome.value = *worst;
    outcome.smooth =
        kinks == Kinks::rounded && std::isnormal(size) ? soft_minimum(values, size, weights) : *worst;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t v = 0; weights[i] != 0 && v < variables_.size(); ++v)
      outcome.slopes[i / formulas_.size()][v] += weights[i] * outputs[i][1 + v];
  }
  return outcome;
}

}  // namespace stencilsim::design
