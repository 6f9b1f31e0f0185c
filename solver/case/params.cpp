#include "solver/case/params.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "solver/case/formula/lexer.hpp"

namespace stencilsim {
namespace {

struct Param {
  const Node* node;
  std::vector<std::size_t> uses = {};
  std::size_t uses_visited = 0;
  bool in_progress = false;
  bool done = false;
};

std::vector<Param> with_dependencies(const Node& map) {
  std::vector<Param> params;
  std::unordered_map<std::string_view, std::size_t> index;
  for (const Node& node : map.children) {
    index.emplace(node.key, params.size());
    params.push_back({&node});
  }
  for (Param& param : params) {
    for (const std::string_view name : names_in(param.node->text)) {
      if (const auto found = index.find(name); found != index.end()) param.uses.push_back(found->second);
    }
  }
  return params;
}

NamedNumber evaluate(const Node& node, const Scope& scope, Diagnostics& diagnostics) {
  if (!is_formula_name(node.key)) {
    throw InputError(node.key_location,
                     fmt::format("the param {} needs a name of letters, digits and '_' that "
                                 "begins with a letter",
                                 in_quotes(node.key)));
  }
  // The key table reports a param that is not a scalar.
  if (node.kind != Node::Kind::scalar) throw AlreadyReported();
  try {
    auto [formula, measure, doubt] = parse_formula(node.text, scope);
    if (!doubt.empty()) diagnostics.warn(node.location, fmt::format("params.{} {}", node.key, doubt));
    if (std::isnan(formula())) throw FormulaError("it is not a number");
    if (measure.certainty == Measure::Certainty::implied && measure.dimension == dimension::none) {
      measure.certainty = Measure::Certainty::unknown;
    }
    return {formula(), measure};
  } catch (const FormulaError& error) {
    throw InputError(node.location,
                     fmt::format("params.{} is {}: {}", node.key, in_quotes(node.text), error.what()));
  }
}

}  // namespace

void define_params(const Node& params, Scope& scope, Diagnostics& diagnostics) {
  std::vector<Param> all = with_dependencies(params);
  for (const Param& param : all) scope.params[param.node->key].failed = true;
  // Depth first, on a stack of our own: a chain of params may be longer than the call stack allows.
  for (Param& first : all) {
    for (std::vector path{&first}; !path.empty() && !first.done;) {
      Param& param = *path.back();
      param.in_progress = true;
      if (param.uses_visited == param.uses.size()) {
        diagnostics.attempt(
            [&] { scope.params[param.node->key] = evaluate(*param.node, scope, diagnostics); });
        param.done = true;
        path.pop_back();
      } else if (Param& used = all[param.uses[param.uses_visited++]]; !used.in_progress) {
        path.push_back(&used);
      } else if (!used.done) {
        diagnostics.error(
            {param.node->location, fmt::format("params form a cycle: {} depends on itself, through {}",
                                               in_quotes(param.node->key), in_quotes(used.node->key))});
      }
    }
  }
}

}  // namespace stencilsim
