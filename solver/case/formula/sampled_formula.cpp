#include "solver/case/formula/sampled_formula.hpp"

#include <algorithm>
#include <utility>

#include "solver/case/formula/fractal.hpp"

namespace stencilsim {
namespace {

constexpr std::int64_t most_tabulated_values = 1 << 20;

/// The nodes that depend on x alone, and are a result or an operand of a node that depends on y.
std::vector<int> largest_parts_of_x(const expression::Function& function) {
  std::vector<bool> needs_y;
  std::vector<int> parts;
  const auto consider = [&](int id) {
    if (!needs_y[id] && !function.nodes[id].is_uniform && std::ranges::count(parts, id) == 0)
      parts.push_back(id);
  };
  for (const expression::Node& node : function.nodes) {
    const auto operands = std::span(node.operands).first(arity(node.op));
    needs_y.push_back(node.op == expression::Op::variable
                          ? node.operands[0] == 1
                          : std::ranges::any_of(operands, [&](int id) -> bool { return needs_y[id]; }));
    if (needs_y.back()) std::ranges::for_each(operands, consider);
  }
  std::ranges::for_each(function.outputs, consider);
  return parts;
}

}  // namespace

SampledFormula::Split SampledFormula::split(const expression::Function& function) {
  const std::vector<int> parts = largest_parts_of_x(function);
  expression::Graph graph;
  const expression::Expr x = graph.variable(0);
  std::vector variables{x, graph.variable(static_cast<int>(parts.size()))};
  expression::Function rest = function;
  for (int i = 0; const int id : parts) {
    rest.nodes[id] = {expression::Op::variable, false, {static_cast<int>(variables.size())}};
    variables.push_back(graph.variable(i++));
  }
  return {graph.function(graph.call({function.nodes, parts}, {x, x})),
          graph.function(graph.call(rest, variables))};
}

SampledFormula::SampledFormula(const expression::Function& formulas, std::int64_t samples, Position position)
    : samples_(samples), position_(std::move(position)), split_(split(formulas)), parts_(split_.parts, 1) {
  if (has_fractal(split_.rest)) {
    whole_.emplace(formulas);
    return;
  }
  std::vector<double> rows(std::size_t{stretch_length} * (1 + part_count()));
  const std::int64_t tabulated =
      part_count() > 0 ? std::min(samples, most_tabulated_values / part_count()) : 0;
  for (std::int64_t first = 0; first < tabulated; first += stretch_length) {
    work_out_parts(first, rows.data());
    table_.insert(table_.end(), rows.begin() + stretch_length, rows.end());
  }
}

int SampledFormula::length_of_stretch(std::int64_t first) const {
  return static_cast<int>(std::min<std::int64_t>(stretch_length, samples_ - first));
}

void SampledFormula::work_out_parts(std::int64_t first, double* rows) const {
  for (int i = 0; i < length_of_stretch(first); ++i) rows[i] = position_(first + i);
  parts_.run(rows, length_of_stretch(first));
}

void SampledFormula::whole_along_row(double y, const Visit& visit) const {
  // The rows hold x, y and the results.
  std::vector<double> rows(stretch_length * (2 + split_.rest.outputs.size()));
  for (std::int64_t first = 0; first < samples_; first += stretch_length) {
    const int count = length_of_stretch(first);
    for (int i = 0; i < count; ++i) rows[i] = position_(first + i);
    std::fill_n(&rows[stretch_length], count, y);
    whole_->run(rows.data(), count);
    visit(first, count, &rows[std::size_t{2} * stretch_length]);
  }
}

void SampledFormula::along_row(double y, const Visit& visit) const {
  if (whole_) return whole_along_row(y, visit);
  expression::Graph graph;
  std::vector<expression::Expr> variables;
  for (int i = 0; i < part_count(); ++i) variables.push_back(graph.variable(i));
  variables.push_back(graph.constant(y));
  const std::vector results = graph.call(split_.rest, variables, expression::Graph::Arguments::as_constants);
  const expression::RowProgram<double> rest(graph.function(results), part_count());
  const bool is_constant = std::ranges::all_of(results, &expression::Expr::is_uniform);
  const std::int64_t start = is_constant ? (samples_ - 1) / stretch_length * stretch_length : 0;

  // The rows hold x, the parts and the results.
  const std::int64_t part_values = std::int64_t{stretch_length} * part_count();
  std::vector<double> rows(stretch_length + part_values + stretch_length * split_.rest.outputs.size());
  double* const parts = &rows[stretch_length];
  for (std::int64_t first = start; first < samples_; first += stretch_length) {
    if (const std::int64_t place = first * part_count(); place < std::ssize(table_)) {
      std::copy_n(&table_[place], part_values, parts);
    } else {
      work_out_parts(first, rows.data());
    }
    rest.run(parts, length_of_stretch(first));
    visit(first, length_of_stretch(first), parts + part_values);
  }
}

}  // namespace stencilsim
