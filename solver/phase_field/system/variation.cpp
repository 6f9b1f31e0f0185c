#include "solver/phase_field/system/variation.hpp"

#include "kernels/expression/derivative.hpp"

namespace stencilsim::phase_field {

using Kind = Symbol::Kind;

std::vector<Expr> variation(Symbols& symbols, Expr density, int fields, const Adjoint& adjoint) {
  std::map<int, Expr> weights;
  const auto spread = [&](Expr value, Expr weight) {
    const auto varies = [&](int variable) { return symbols.variable_has(variable, {Kind::field}); };
    for (const auto& [variable, part] : gradient(value, weight, varies)) {
      Expr& sum = weights.try_emplace(variable, symbols.constant(0)).first->second;
      sum = plus(sum, part);
    }
  };
  spread(density, symbols.constant(1));
  std::vector<Expr> found(fields, symbols.constant(0));
  // An operator was made after all that its arguments hold, so the latest one has its whole weight.
  while (!weights.empty()) {
    const auto [variable, weight] = *weights.rbegin();
    weights.erase(variable);
    const Symbol& symbol = symbols.of_variable(variable);
    if (symbol.kind == Kind::field) {
      found[symbol.index] = weight;
    } else if (symbol.kind == Kind::with_slope) {
      spread(symbol.arguments[2], times(weight, symbol.arguments[1]));
    } else {
      spread(symbol.arguments[0], symbol.kind == Kind::result ? weight : adjoint(symbol, weight));
    }
  }
  return found;
}

}  // namespace stencilsim::phase_field
