#include "solver/phase_field/monitors/measurement.hpp"

#include "solver/phase_field/monitors/phase_field.hpp"

namespace stencilsim::phase_field {

using Kind = Symbol::Kind;

Measurement::Measurement(DiscreteSystem& system, const std::vector<Expr>& formulas, Precision precision) {
  Symbols& symbols = system.system().symbols;
  std::map<int, std::size_t> level_of_number;
  std::vector<std::vector<Expr>> integrands;
  Symbols::Rewriter as_numbers(symbols, [&](const Symbol& symbol) -> std::optional<Expr> {
    if (symbol.kind < Kind::integral || symbol.kind > Kind::maximum) return std::nullopt;
    if (level_of_number.size() == most_reductions)
      throw expression::TooLarge("has over " + std::to_string(most_reductions) +
                                 " integrals, means and extremes");
    const Expr integrand = symbol.arguments.front();
    std::size_t level = 0;
    for (const Expr inner : symbols.all_in(integrand, {Kind::number})) {
      if (const int index = symbols.find(inner)->index; index != unit_number)
        level = std::max(level, level_of_number[index] + 1);
    }
    levels.resize(std::max(levels.size(), level + 1));
    integrands.resize(levels.size());
    Reduction& reduction =
        levels[level].reductions.emplace_back(Reduction{symbol.kind, {}, 0, number_count++});
    if (const Symbol* plain = symbols.find(integrand); plain != nullptr && plain->kind == Kind::field) {
      reduction.field = plain->index;
    } else {
      std::vector<Expr>& listed = integrands[level];
      reduction.result = std::ranges::find(listed, integrand) - listed.begin();
      if (reduction.result == listed.size()) listed.push_back(integrand);
    }
    const int index = static_cast<int>(reduction.number) - first_own_number;
    level_of_number[index] = level;
    return symbols.make(Kind::number, index);
  });
  expression::Graph graph;
  expression::Substitution of_numbers(graph, [&](Expr part) -> std::optional<Expr> {
    const Symbol* symbol = symbols.find(part);
    if (symbol == nullptr) return std::nullopt;
    return graph.variable(symbol->kind == Kind::t ? 0 : first_own_number + symbol->index);
  });
  std::vector<Expr> outputs;
  for (const Expr formula : formulas) outputs.push_back(of_numbers(as_numbers(formula)));
  values = graph.function(outputs);
  for (std::size_t level = 0; level < levels.size(); ++level) {
    levels[level].results = integrands[level].size();
    if (!integrands[level].empty()) levels[level].rule = observer_rule(system, integrands[level], precision);
  }
}

std::size_t Needs::result_fields() const {
  std::size_t most = 0;
  for (const auto& measurement : measurements) {
    for (const Measurement::Level& level : measurement->levels) most = std::max(most, level.results);
  }
  return most;
}

std::vector<const RuleProgram*> Needs::rules() const {
  std::vector<const RuleProgram*> found;
  for (const auto& measurement : measurements) {
    for (const Measurement::Level& level : measurement->levels) {
      if (level.rule) found.push_back(&*level.rule);
    }
  }
  return found;
}

}  // namespace stencilsim::phase_field
