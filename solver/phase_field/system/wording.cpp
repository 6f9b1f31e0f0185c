#include "solver/phase_field/system/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "kernels/expression/optimiser.hpp"
#include "solver/case/formula/fractal.hpp"
#include "solver/case/formula/operations.hpp"
#include "solver/geometry/mesh.hpp"
#include "solver/phase_field/system/formula_reader.hpp"
#include "solver/phase_field/system/variation.hpp"

namespace stencilsim::phase_field {
namespace {

using expression::Function;
using expression::Node;
using expression::Op;
using Kind = Symbol::Kind;

/// A part that is longer than this and is used twice gets a line of its own. So does any far longer one.
constexpr std::size_t longest_repeated = 40;
constexpr std::size_t longest_part = 400;

struct Words {
  enum Binding : std::uint8_t { loose, sum, product, power, tight };

  std::string text;
  Binding binding = tight;
  /// Such a factor is written first.
  bool is_uniform = false;

  [[nodiscard]] std::string at_least(Binding wanted) const {
    return binding < wanted ? "(" + text + ")" : text;
  }
};

Words added(const Words& a, const Words& b) {
  if (a.text.starts_with('-') && !b.text.starts_with('-')) return added(b, a);
  const std::string second = b.at_least(Words::sum);
  return {a.at_least(Words::sum) + (second.starts_with('-') ? " - " + second.substr(1) : " + " + second),
          Words::sum};
}

bool is_number(const Words& words) {
  return words.text.find_first_not_of("0123456789.e+-") == std::string::npos;
}

Words multiplied(const Words& a, const Words& b) {
  if (b.is_uniform && (!a.is_uniform || (is_number(b) && !is_number(a)))) return multiplied(b, a);
  if (b.text == a.at_least(Words::tight) + "^2") return {a.at_least(Words::tight) + "^3", Words::power};
  if (b.text.starts_with("1 / ") && b.binding == Words::product)
    return {a.at_least(Words::product) + b.text.substr(1), Words::product};
  if (a.text == b.text) return {a.at_least(Words::tight) + "^2", Words::power};
  const std::string first = a.at_least(Words::product);
  const std::string second = b.at_least(b.text.starts_with('-') ? Words::tight : Words::product);
  return {(first == "-1" ? "-" : first + " * ") + second, Words::product};
}

std::string name_of(Op op) {
  expression::Graph graph;
  const std::array arguments{graph.variable(0), graph.variable(1), graph.variable(2)};
  const auto found = std::ranges::find_if(operations(), [&](const Operation& known) {
    return known.arity == arity(op) && known.build(std::span(arguments).first(known.arity)).node().op == op;
  });
  return std::string(found->name);
}

Words applied(Op op, const std::vector<Words>& in) {
  const auto infix = [&](std::string_view sign, Words::Binding left, Words::Binding right,
                         Words::Binding result) {
    return Words{fmt::format("{}{}{}", in[0].at_least(left), sign, in[1].at_least(right)), result};
  };
  if (op == Op::negate) return multiplied({"-1", Words::product}, in[0]);
  if (op == Op::add) return added(in[0], in[1]);
  if (op == Op::subtract)
    return infix(" - ", Words::sum, in[1].text.starts_with('-') ? Words::tight : Words::product, Words::sum);
  if (op == Op::multiply || op == Op::chain) return multiplied(in[0], in[1]);
  if (op == Op::multiply_add) return added(in[2], multiplied(in[0], in[1]));
  if (op == Op::divide) return infix(" / ", Words::product, Words::power, Words::product);
  if (op == Op::inverse_or_zero) return {in[0].at_least(Words::tight) + "^-1", Words::power};
  if (op == Op::power) return infix("^", Words::tight, Words::tight, Words::power);
  if (op >= Op::less && op <= Op::logical_or)
    return infix(" " + name_of(op) + " ", Words::sum, Words::sum, Words::loose);
  std::vector<std::string> texts;
  for (const Words& one : in) texts.push_back(one.text);
  return {fmt::format("{}({})", name_of(op), fmt::join(texts, ", ")),
          op == Op::logical_not ? Words::loose : Words::tight};
}

class Describer {
 public:
  Describer(System& system, const std::vector<std::string>& params,
            const std::vector<std::pair<std::string, Expr>>& named)
      : system_(system) {
    for (const std::string& name : params)
      params_[system.symbols.graph().argument(name, 0).node().operands[0]] = name;
    for (const auto& [name, value] : named) {
      if (arity(value.node().op) > 0) names_.emplace(value.id(), name);
    }
  }

  void add_line(const std::string& left, Expr right) {
    const auto place = static_cast<std::ptrdiff_t>(lines.size());
    const std::string text = words_for(right).text;
    lines.insert(lines.begin() + place, left + " = " + text);
  }

  std::vector<std::string> lines;

 private:
  /// Simplifies it first, with each symbol, param and named part as a variable.
  Words words_for(Expr value) {
    if (const auto known = known_.find(value.id()); known != known_.end()) return known->second;
    expression::Graph graph;
    std::vector<Words> leaves;
    const Expr copy = expression::Substitution(graph, [&](Expr part) -> std::optional<Expr> {
      const Symbol* symbol = system_.symbols.find(part);
      const bool is_param = part.node().op == Op::argument;
      // A fractal's hundreds of waves would bury the equation.
      if (is_fractal(part.node())) names_.try_emplace(part.id(), "fractal(...)");
      if (!names_.contains(part.id()) && symbol == nullptr && !is_param) return std::nullopt;
      const std::string text = symbol != nullptr ? text_of(*symbol)
                               : is_param        ? params_[part.node().operands[0]]
                                                 : names_[part.id()];
      leaves.push_back({text, Words::tight, part.is_uniform()});
      return graph.variable(static_cast<int>(leaves.size()) - 1);
    })(value);
    return known_[value.id()] = words_for(optimised(graph.function({copy})), leaves);
  }

  Words words_for(const Function& function, const std::vector<Words>& leaves) {
    std::vector<int> users(function.nodes.size());
    for (const Node& node : function.nodes) {
      for (const int operand : std::set(node.operands.begin(), node.operands.begin() + arity(node.op)))
        ++users[operand];
    }
    std::vector<Words> all;
    for (const Node& node : function.nodes) {
      std::vector<Words> in;
      for (int i = 0; i < arity(node.op); ++i) in.push_back(all[node.operands[i]]);
      Words words = node.op == Op::constant   ? Words{fmt::format("{:.7g}", node.value),
                                                    node.value < 0 ? Words::product : Words::tight, true}
                    : node.op == Op::variable ? leaves[node.operands[0]]
                                              : applied(node.op, in);
      words.is_uniform |= !in.empty() && std::ranges::all_of(in, &Words::is_uniform);
      const int count = users[all.size()];
      all.push_back(count > 0 && words.text.size() > (count > 1 ? longest_repeated : longest_part)
                        ? set_apart(words)
                        : words);
    }
    return all[function.outputs.front()];
  }

  Words set_apart(const Words& words) {
    const auto [entry, is_new] = parts_.try_emplace(words.text, fmt::format("_{}", parts_.size() + 1));
    if (is_new) lines.push_back(fmt::format("  {} = {}", entry->second, words.text));
    return {entry->second};
  }

  std::string text_of(const Symbol& symbol) {
    if (symbol.kind == Kind::field) return system_.fields[symbol.index].name;
    if (symbol.arguments.empty()) return symbol.is_coordinate() ? axis_names[symbol.axis()] : "t";
    std::vector<std::string> arguments;
    for (const Expr argument : symbol.arguments) arguments.push_back(words_for(argument).text);
    return fmt::format("{}({})", operator_name(symbol.kind), fmt::join(arguments, ", "));
  }

  System& system_;
  std::map<int, std::string> params_;
  std::map<int, std::string> names_;
  std::map<int, Words> known_;
  std::map<std::string, std::string> parts_;
};

Expr diffusion(Symbols& symbols, Expr coefficient, Expr value) {
  return coefficient.is_uniform() ? coefficient * symbols.make(Kind::lap, 0, {value})
                                  : symbols.make(Kind::diffuse, 0, {coefficient, value});
}

/// By integration by parts.
Expr continuous_adjoint(Symbols& symbols, const Symbol& symbol, Expr weight) {
  if (symbol.kind == Kind::grad2) return -2 * diffusion(symbols, weight, symbol.arguments[0]);
  if (weight.is_uniform()) return symbols.constant(0);
  return (symbol.kind == Kind::lap ? 1 : -1) * symbols.make(symbol.kind, 0, {weight});
}

Expr continuous_rate(System& system, int field) {
  const FieldLaw& law = system.fields[field];
  Expr sum = law.rate.value_or(system.symbols.constant(0));
  for (const auto [mobility, driver] : law.conserved)
    sum = plus(sum, diffusion(system.symbols, mobility, system.mu(driver)));
  if (law.relaxes) sum = sum - *law.relaxes * system.mu(field);
  for (std::size_t axis = 0; axis < law.velocity.size(); ++axis) {
    if (!law.velocity[axis].is_constant(0))
      sum = sum - system.symbols.make(Symbol::derivative_along(static_cast<int>(axis)), 0,
                                      {law.velocity[axis] * system.field(field)});
  }
  return sum;
}

}  // namespace

std::vector<std::string> describe_equations(System& system, const std::vector<std::string>& params,
                                            const std::vector<std::pair<std::string, Expr>>& named) {
  const auto count = static_cast<int>(system.fields.size());
  const std::vector<Expr> potentials = variation(
      system.symbols, system.energy, count,
      [&](const Symbol& symbol, Expr weight) { return continuous_adjoint(system.symbols, symbol, weight); });
  Describer describer(system, params, named);
  std::set<int> wanted;
  for (int field = 0; field < count; ++field) {
    const Expr rate = continuous_rate(system, field);
    describer.add_line(fmt::format("d{}/dt", system.fields[field].name), rate);
    for (const Expr mu : system.symbols.all_in(rate, {Kind::mu}))
      wanted.insert(system.symbols.field_under(*system.symbols.find(mu)));
  }
  for (const int field : wanted)
    describer.add_line(fmt::format("mu({})", system.fields[field].name), potentials[field]);
  return describer.lines;
}

}  // namespace stencilsim::phase_field
