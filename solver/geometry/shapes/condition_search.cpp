#include "solver/geometry/shapes/condition_search.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>

#include "solver/case/formula/fractal.hpp"

namespace stencilsim {
namespace {

using expression::Expr;
using expression::Op;

/// So many halvings find an edge to about cell_tolerance, and never so near a sample that rounding could put
/// the sample on its other side.
constexpr int halvings_for_an_edge = 20;
/// A film that needs more halvings to be found may be a mere seam between two comparisons.
constexpr int halvings_for_a_film = 12;
// These bound the work on a condition that is noise.
constexpr int most_forks = 4;
constexpr std::size_t most_films_between_rows = 64;

/// The number of the piece on which an operation is continuous and monotonic, if it has several.
std::optional<Expr> piece_of(Expr result) {
  const Op op = result.node().op;
  if (result.is_uniform() || op == Op::variable) return std::nullopt;
  expression::Graph& graph = result.graph();
  const Expr a = result.operand(0);
  const Expr b = result.operand(std::min(1, arity(op) - 1));
  switch (op) {
    case Op::less:
    case Op::less_or_equal:
    case Op::sign:
    case Op::floor:
    case Op::ceil:
    case Op::round:
      return result;
    case Op::min:
    case Op::max:
      return apply(Op::less, a, b);
    case Op::mod:
      return apply(Op::floor, a / b);
    case Op::sin:
    case Op::cos:
      return apply(op == Op::sin ? Op::round : Op::floor, a / graph.constant(std::numbers::pi));
    default:
      if (op == Op::abs || op == Op::power || (op == Op::multiply && a == b))
        return apply(Op::less, a, graph.constant(0));
      return std::nullopt;
  }
}

/// Gives the condition, and a weighted sum of the pieces that its operations are on.
expression::Function with_branch(const Formula& condition) {
  expression::Graph graph;
  const Expr result = condition.of({graph.variable(0), graph.variable(1)});
  const Expr none = graph.constant(0);
  const auto sum = [&](Expr a, Expr b) { return a == none ? b : b == none ? a : a + b; };
  std::vector branches(result.id() + 1, none);
  for (const int id : nodes_behind(graph, {result})) {
    const Expr part(graph, id);
    if (is_fractal(part.node())) continue;
    const Op op = part.node().op;
    for (int i = 0; i < arity(op); ++i) {
      Expr branch = branches[part.operand(i).id()];
      // In `and`, `or` and `if`, an operand's branches count only where the first operand lets it matter.
      if ((op == Op::logical_and || op == Op::choose) && i == 1)
        branch = apply(Op::choose, part.operand(0), branch, none);
      if ((op == Op::logical_or && i == 1) || (op == Op::choose && i == 2))
        branch = apply(Op::choose, part.operand(0), none, branch);
      branches[id] = sum(branches[id], branch);
    }
    // With irrational weights, two changes do not cancel.
    if (const std::optional<Expr> piece = piece_of(part))
      branches[id] = sum(branches[id], *piece * graph.constant(std::sqrt(id + std::numbers::pi)));
  }
  return graph.function({result, branches.back()});
}

}  // namespace

ConditionSearch::ConditionSearch(const Formula& condition, std::int64_t samples,
                                 const SampledFormula::Position& x)
    : ConditionSearch(with_branch(condition), samples, x) {}

ConditionSearch::ConditionSearch(const expression::Function& verdict, std::int64_t samples,
                                 const SampledFormula::Position& x)
    : x_(x), rows_(verdict, samples, x), points_(verdict) {}

void ConditionSearch::add_stretches(double y, std::vector<Interval>& stretches) const {
  const std::vector<Run> runs = runs_along(y);
  std::vector<Bracket> brackets;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const auto [end, before] = runs[i - 1];
    brackets.push_back({y, {x_(end - 1), x_(end)}, before, runs[i].verdict});
  }
  std::vector<double> edges = bisect(std::move(brackets), 0, halvings_for_an_edge).edges;
  if (runs.front().verdict.holds) edges.push_back(x_(0));
  if (runs.back().verdict.holds) edges.push_back(x_(runs.back().end - 1));
  std::ranges::sort(edges);
  for (std::size_t i = 0; i < edges.size(); i += 2) stretches.push_back({edges[i], edges[i + 1]});
}

void ConditionSearch::add_film_heights(Interval rows, std::vector<double>& heights) const {
  const std::vector<Run> lower = runs_along(rows.low);
  const std::vector<Run> upper = runs_along(rows.high);
  std::vector<Bracket> brackets;
  std::int64_t sample = 0;
  for (auto below = lower.begin(), above = upper.begin(); below != lower.end();) {
    const std::int64_t end = std::min(below->end, above->end);
    for (; sample < end && below->verdict.differs_from(above->verdict); ++sample)
      brackets.push_back({x_(sample), rows, below->verdict, above->verdict});
    sample = end;
    if (below->end == end) ++below;
    if (above->end == end) ++above;
  }
  std::vector<double> films;
  for (const double height : bisect(std::move(brackets), 1, halvings_for_a_film).islands) {
    if (films.size() < most_films_between_rows && std::ranges::count(films, height) == 0)
      films.push_back(height);
  }
  heights.insert(heights.end(), films.begin(), films.end());
}

std::vector<ConditionSearch::Run> ConditionSearch::runs_along(double y) const {
  std::vector<Run> runs;
  rows_.along_row(y, [&](std::int64_t first, int count, const double* outputs) {
    const auto at = [&](int i) { return Verdict::of(outputs[i], outputs[stretch_length + i]); };
    for (int i = 0; i < count; runs.back().end = first + i) {
      if (runs.empty() || at(i).differs_from(runs.back().verdict)) runs.push_back({0, at(i)});
      for (const Verdict verdict = runs.back().verdict; i < count && !at(i).differs_from(verdict);) ++i;
    }
  });
  return runs;
}

std::vector<ConditionSearch::Verdict> ConditionSearch::verdicts_at_middles(std::span<const Bracket> brackets,
                                                                           int axis) const {
  std::vector<Verdict> verdicts;
  verdicts.reserve(brackets.size());
  // The rows hold x, y, the condition and the branch.
  alignas(64) double rows[4][stretch_length];
  while (!brackets.empty()) {
    const auto count = static_cast<int>(std::min<std::size_t>(stretch_length, brackets.size()));
    for (int i = 0; i < count; ++i) {
      rows[axis][i] = std::midpoint(brackets[i].along.low, brackets[i].along.high);
      rows[1 - axis][i] = brackets[i].across;
    }
    points_.run(rows[0], count);
    for (int i = 0; i < count; ++i) verdicts.push_back(Verdict::of(rows[2][i], rows[3][i]));
    brackets = brackets.subspan(count);
  }
  return verdicts;
}

ConditionSearch::Findings ConditionSearch::bisect(std::vector<Bracket> brackets, int axis,
                                                  int halvings) const {
  Findings found;
  std::vector<Bracket> halves;
  for (int halving = 1; halving <= halvings && !brackets.empty(); ++halving) {
    const std::vector<Verdict> verdicts = verdicts_at_middles(brackets, axis);
    for (std::size_t i = 0; i < brackets.size(); ++i) {
      const auto& [across, along, at_low, at_high, forks] = brackets[i];
      const double middle = std::midpoint(along.low, along.high);
      const Verdict there = verdicts[i];
      if (there.holds != at_low.holds && there.holds != at_high.holds) found.islands.push_back(middle);
      const bool seeks_films = halving < halvings_for_a_film && forks < most_forks;
      const auto is_kept = [&](Verdict end) {
        return seeks_films ? there.differs_from(end) : there.holds != end.holds;
      };
      const int its_forks = forks + (is_kept(at_low) && is_kept(at_high) ? 1 : 0);
      if (is_kept(at_low)) halves.push_back({across, {along.low, middle}, at_low, there, its_forks});
      if (is_kept(at_high)) halves.push_back({across, {middle, along.high}, there, at_high, its_forks});
    }
    std::swap(brackets, halves);
    halves.clear();
  }
  for (const Bracket& bracket : brackets)
    found.edges.push_back(std::midpoint(bracket.along.low, bracket.along.high));
  return found;
}

}  // namespace stencilsim
