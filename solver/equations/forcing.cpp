#include "solver/equations/forcing.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <set>
#include <utility>

namespace stencilsim::equations {
namespace {

using expression::Expr;
using expression::Op;

/// The formulas' nodes, with those inside their operators.
std::set<int> all_nodes(phase_field::Symbols& symbols, std::vector<Expr> formulas) {
  std::set<int> nodes;
  while (!formulas.empty()) {
    for (const int id : nodes_behind(symbols.graph(), std::exchange(formulas, {}))) {
      const phase_field::Symbol* symbol = symbols.find({symbols.graph(), id});
      if (nodes.insert(id).second && symbol != nullptr)
        std::ranges::copy(symbol->arguments, std::back_inserter(formulas));
    }
  }
  return nodes;
}

Expr mark_of(Expr part) {
  switch (part.node().op) {
    case Op::sin:
    case Op::cos:
    case Op::tan:
      return apply(Op::floor, 2 / std::numbers::pi * part.operand(0));
    case Op::mod:
      return apply(Op::floor, part.operand(0) / part.operand(1));
    case Op::min:
    case Op::max:
      return apply(Op::less, part.operand(0), part.operand(1));
    case Op::floor:
    case Op::ceil:
    case Op::round:
      return part;
    default:
      return apply(Op::sign, part);
  }
}

}  // namespace

Forcing::Forcing(phase_field::Symbols& symbols, const std::vector<Expr>& formulas, const Mesh& mesh) {
  using Kind = phase_field::Symbol::Kind;
  expression::Graph graph;
  // Off the middle, where a symmetric forcing may vanish.
  const auto somewhere = [&](const Axis& axis) { return graph.constant(axis.position(0.382 * axis.cells)); };
  expression::Substitution in_time(graph, [&](Expr part) -> std::optional<Expr> {
    if (symbols.find(part) == nullptr) return std::nullopt;
    const phase_field::Symbol& symbol = *symbols.find(part);
    return symbol.kind == Kind::t ? graph.variable(0) : somewhere(mesh.axis(symbol.axis()));
  });
  std::set<int> given;
  std::vector<Expr> marks;
  for (const int id : all_nodes(symbols, formulas)) {
    const Expr part(symbols.graph(), id);
    const phase_field::Symbol* symbol = symbols.find(part);
    const expression::Node node = part.node();
    const bool is_given = symbol != nullptr
                              ? symbol->kind == Kind::t || symbol->is_coordinate()
                              : std::all_of(node.operands.begin(), node.operands.begin() + arity(node.op),
                                            [&](int operand) { return given.contains(operand); });
    if (!is_given) continue;
    given.insert(id);
    if (const Expr watched = in_time(part); !watched.is_uniform()) marks.push_back(mark_of(watched));
  }
  marks_ = graph.function(marks);
}

std::vector<double> Forcing::marks_at(double time) const {
  std::vector<double> marks(marks_.outputs.size());
  marks_.at(&time, marks.data());
  // A branch that is not taken may be undefined.
  std::ranges::replace_if(marks, [](double mark) { return std::isnan(mark); }, HUGE_VAL);
  return marks;
}

std::optional<double> Forcing::next_turn(double from, double to) const {
  constexpr int samples = 8;
  // A turn within rounding of either end would only make a sliver of a step.
  const double margin = 1e-12 * to;
  if (marks_.outputs.empty() || to - from < 4 * margin) return std::nullopt;
  double before = from + margin;
  const std::vector<double> first = marks_at(before);
  for (int i = 1; i <= samples; ++i) {
    double after = std::lerp(from + margin, to - margin, 1.0 * i / samples);
    if (marks_at(after) == first) {
      before = after;
      continue;
    }
    while (after - before > margin / 4) {
      const double middle = std::midpoint(before, after);
      (marks_at(middle) == first ? before : after) = middle;
    }
    return after;
  }
  return std::nullopt;
}

double Forcing::short_interval(double end) const {
  constexpr std::size_t most_turns = 256;
  std::vector<double> intervals;
  for (std::optional<double> turn = next_turn(0, end); turn && intervals.size() < most_turns;) {
    const double last = *turn;
    turn = next_turn(last, end);
    if (turn) intervals.push_back(*turn - last);
  }
  // The very shortest may lie between two turns that have nothing to do with each other.
  std::ranges::sort(intervals);
  return intervals.empty() ? HUGE_VAL : intervals[intervals.size() / 4];
}

}  // namespace stencilsim::equations
