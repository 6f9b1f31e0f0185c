#include "solver/phase_field/system/symbols.hpp"

#include <algorithm>
#include <set>

namespace stencilsim::phase_field {

using expression::Op;
using expression::Substitution;

Expr Symbols::make(Kind kind, int index, std::vector<Expr> arguments) {
  // Far more than any rule within the limits has. It bounds the recursion of all that walks the symbols.
  constexpr int deepest = 100;
  std::vector<int> ids;
  for (const Expr argument : arguments) ids.push_back(argument.id());
  if (const auto found = numbers_.find({kind, index, ids}); found != numbers_.end())
    return graph_.variable(found->second);
  Entry entry{{kind, index, std::move(arguments)}, {}, 0};
  entry.kinds.set(static_cast<int>(kind));
  for (const Expr argument : entry.symbol.arguments) {
    for (const int variable : variables_in(argument)) {
      entry.kinds |= entries_[variable].kinds;
      entry.depth = std::max(entry.depth, entries_[variable].depth + 1);
    }
  }
  if (entry.depth > deepest) throw expression::TooLarge("has operators that are nested too deeply");
  entries_.push_back(std::move(entry));
  return graph_.variable(numbers_[{kind, index, ids}] = static_cast<int>(entries_.size()) - 1);
}

const Symbol* Symbols::find(Expr value) const {
  return value.node().op == Op::variable ? &of_variable(value.node().operands[0]) : nullptr;
}

bool Symbols::variable_has(int number, std::initializer_list<Kind> kinds) const {
  return std::ranges::any_of(kinds,
                             [&](Kind kind) { return entries_[number].kinds[static_cast<int>(kind)]; });
}

bool Symbols::has(Expr value, std::initializer_list<Kind> kinds) const {
  return std::ranges::any_of(variables_in(value), [&](int number) { return variable_has(number, kinds); });
}

std::vector<Expr> Symbols::all_in(Expr value, std::initializer_list<Kind> kinds) {
  std::set<int> seen;
  for (std::vector waiting{value}; !waiting.empty();) {
    const std::vector<int> variables = variables_in(waiting.back());
    waiting.pop_back();
    for (const int number : variables) {
      if (variable_has(number, kinds) && seen.insert(number).second)
        std::ranges::copy(of_variable(number).arguments, std::back_inserter(waiting));
    }
  }
  std::vector<Expr> found;
  for (const int number : seen) {
    if (std::ranges::count(kinds, of_variable(number).kind) > 0) found.push_back(graph_.variable(number));
  }
  return found;
}

Symbols::Rewriter::Rewriter(Symbols& symbols, Rewrite rewrite)
    : substitution_(
          symbols.graph(), [this, &symbols, rewrite = std::move(rewrite)](Expr node) -> std::optional<Expr> {
            if (node.is_uniform()) return node;
            if (symbols.find(node) == nullptr) return std::nullopt;
            Symbol symbol = *symbols.find(node);
            for (Expr& argument : symbol.arguments) argument = substitution_(argument);
            const std::optional<Expr> replacement = rewrite(symbol);
            return replacement ? *replacement : symbols.make(symbol.kind, symbol.index, symbol.arguments);
          }) {}

Expr Symbols::with_outermost(Expr value, const std::function<Expr(Expr)>& replace) {
  return Substitution(graph_, [&](Expr node) {
    return find(node) != nullptr ? std::optional(replace(node)) : std::nullopt;
  })(value);
}

}  // namespace stencilsim::phase_field
