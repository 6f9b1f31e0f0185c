#include "kernels/generated/rule_program.hpp"

#include <algorithm>
#include <set>

#include "kernels/expression/angles.hpp"
#include "kernels/expression/optimiser.hpp"
#include "kernels/generated/pass_schedule.hpp"

namespace stencilsim::generated {
namespace {

using expression::Function;
using expression::Graph;
using expression::Node;
using expression::Op;
using expression::Substitution;
using expression::TooLarge;
using Leaf = StencilGraph::Leaf;

/// Like Graph::apply(), but it drops factors of 1 and terms of 0. No bit of a finite result changes.
Expr simplified(Op op, std::span<const Expr> operands) {
  const Expr a = operands.front();
  const Expr last = operands.back();
  if (op == Op::multiply_add) {
    const Expr b = operands[1];
    if (a.is_constant(0) || b.is_constant(0)) return last;
    if (a.is_constant(1) || b.is_constant(1) || last.is_constant(0)) return plus(times(a, b), last);
  }
  if (op == Op::multiply || (op == Op::chain && (a.is_constant(0) || a.is_constant(1))))
    return times(a, last);
  if (op == Op::add || (op == Op::subtract && last.is_constant(0))) return plus(a, last);
  return op == Op::divide && last.is_constant(1) ? a : a.graph().apply(op, operands);
}

/// Optimises a step, and leaves to the host all that is the same in every cell or in every step.
class Drafter {
  /// What a node depends on.
  enum Cause : std::uint8_t { fields = 1, place = 2, advance = 4, step = 8 };

 public:
  Drafter(StencilGraph& stencil, const RuleRequest& request, RuleProgram& program, StepDraft& draft)
      : stencil_(stencil), program_(program), draft_(draft) {
    for (const Role role : request.roles) draft.add_field({role});
    const std::set<int> sources = shifted_nodes(request);
    std::vector<Expr> roots;
    for (const int id : sources) roots.emplace_back(stencil.graph(), id);
    for (const Assignment& assignment : request.assignments) roots.push_back(assignment.value);
    std::vector<Expr> variables;
    for (int i = 0; i < std::ssize(stencil.leaves()); ++i) variables.push_back(graph_.variable(i));
    roots = graph_.call(optimised(stencil.graph().function(without_angles(roots))), variables);
    find_causes(roots);

    Substitution to_draft(draft.graph, [&](Expr node) { return as_input(node); });
    auto root = roots.begin();
    for (const int id : sources) {
      const Expr value = to_draft(*root++);
      const Node node = stencil.graph()[id];
      if (node.op == Op::variable && stencil.leaves()[node.operands[0]].kind == Leaf::Kind::field) {
        field_of_source_[id] = stencil.leaves()[node.operands[0]].index;
      } else {
        draft.assignments.push_back({field_of_source_[id] = draft.add_field({Role::scratch}), value});
      }
    }
    for (const Assignment& assignment : request.assignments)
      draft.assignments.push_back({assignment.field, to_draft(*root++)});
    program.arguments = of_numbers(arguments_);
    program.step_values = of_numbers(step_values_);
  }

 private:
  [[nodiscard]] std::set<int> shifted_nodes(const RuleRequest& request) const {
    std::set<int> found;
    std::vector<Expr> waiting;
    for (const Assignment& assignment : request.assignments) waiting.push_back(assignment.value);
    while (!waiting.empty()) {
      const std::vector<int> variables = variables_in(waiting.back());
      waiting.pop_back();
      for (const int variable : variables) {
        const Leaf leaf = stencil_.leaves()[variable];
        if (leaf.kind == Leaf::Kind::shifted && found.insert(leaf.index).second)
          waiting.emplace_back(stencil_.graph(), leaf.index);
      }
    }
    return found;
  }

  /// The number that an argument is, if it is no param.
  [[nodiscard]] std::optional<int> number_of(const Node& node) const {
    for (int n = 0; node.op == Op::argument && n < std::ssize(stencil_.numbers()); ++n) {
      if (stencil_.numbers()[n].node.node().operands == node.operands) return n;
    }
    return std::nullopt;
  }

  void find_causes(const std::vector<Expr>& roots) {
    for (const int id : nodes_behind(graph_, roots)) {
      const Node& node = graph_[id];
      int& causes = causes_[id];
      for (int i = 0; i < arity(node.op); ++i) causes |= causes_[node.operands[i]];
      if (const auto number = number_of(node))
        causes = stencil_.numbers()[*number].changes_in_steps ? step : advance;
      if (node.op == Op::variable)
        causes = stencil_.leaves()[node.operands[0]].kind == Leaf::Kind::fixed ? place : fields;
      // A kernel takes flags apart itself, since all of them fit into one field.
      if (node.op == Op::has_flag) causes |= fields;
    }
  }

  /// Whether a node is so quickly made from one other that both can share a field.
  static bool is_rescaling(Expr value) {
    constexpr std::array quick{Op::add, Op::subtract, Op::multiply, Op::multiply_add, Op::min, Op::max};
    const Op op = value.node().op;
    int varying = 0;
    for (int i = 0; i < arity(op); ++i) varying += value.operand(i).is_uniform() ? 0 : 1;
    return varying == 1 && std::ranges::count(quick, op) > 0;
  }

  std::optional<Expr> as_input(Expr value) {
    const Node node = value.node();
    const int causes = causes_.at(value.id());
    if (node.is_uniform && node.op != Op::constant) {
      const bool per_step = (causes & step) != 0;
      std::vector<Expr>& list = per_step ? step_values_ : arguments_;
      if (list.size() == most_arguments)
        throw TooLarge("has over " + std::to_string(most_arguments) +
                       " different factors made of params or of t");
      list.push_back(value);
      return draft_.input(
          {per_step ? Input::Kind::step_value : Input::Kind::argument, static_cast<int>(list.size()) - 1});
    }
    if (causes == place && !is_rescaling(value)) return draft_.tap(add_fixed_field(value));
    if (node.op != Op::variable) return std::nullopt;
    const auto [kind, index, dx, dy, dz] = stencil_.leaves()[node.operands[0]];
    if (kind == Leaf::Kind::draw) return draft_.input({Input::Kind::draw, index, dx, dy});
    return draft_.tap(kind == Leaf::Kind::field ? index : field_of_source_.at(index), dx, dy, dz);
  }

  int add_fixed_field(Expr value) {
    Graph own;
    const auto with_leaves = [&](bool away_from_walls) {
      const auto replace = [&](Expr node) -> std::optional<Expr> {
        if (node.is_uniform()) return own.constant(node.node().value);
        if (node.node().op != Op::variable) return std::nullopt;
        const int number = stencil_.leaves()[node.node().operands[0]].index;
        const std::optional<double> usual = stencil_.away_from_walls(number);
        return away_from_walls && usual ? own.constant(*usual) : own.variable(number);
      };
      return Substitution(own, replace, simplified)(value);
    };
    const Node usual = with_leaves(true).node();
    const int field = draft_.add_field(usual.is_uniform ? FieldSpec{Role::constant, at_walls, usual.value}
                                                        : FieldSpec{Role::constant});
    program_.fixed_fields.push_back({field, own.function({with_leaves(false)})});
    return field;
  }

  [[nodiscard]] Function of_numbers(std::vector<Expr> values) const {
    Graph own;
    Substitution to_own(own, [&](Expr node) {
      const std::optional<int> number = number_of(node.node());
      return number ? std::optional(own.variable(*number)) : std::nullopt;
    });
    for (Expr& value : values) value = to_own(value);
    return own.function(values);
  }

  StencilGraph& stencil_;
  RuleProgram& program_;
  StepDraft& draft_;
  /// The optimised step. Its variables are those of the stencil.
  Graph graph_{most_nodes};
  std::map<int, int> causes_;
  std::map<int, int> field_of_source_;
  std::vector<Expr> arguments_;
  std::vector<Expr> step_values_;
};

/// A pass as cells with these features run it. Its nodes are in the order in which they are needed.
Function specialised(const std::vector<Assignment>& pass, const StepDraft& draft, Features with,
                     bool is_wide) {
  Graph graph;
  // Constants have to be folded as the other variant's cells work them out.
  const auto rounded = [&](Expr value) {
    return is_wide || !value.is_uniform() ? value : graph.constant(static_cast<float>(value.node().value));
  };
  const auto replace = [&](Expr value) -> std::optional<Expr> {
    const Node node = value.node();
    if (node.is_uniform) return rounded(graph.constant(node.value));
    if (node.op != Op::variable) return std::nullopt;
    const Input input = draft.inputs[node.operands[0]];
    if (input.kind != Input::Kind::tap || draft.fields[input.index].used_with(with)) return std::nullopt;
    return rounded(graph.constant(draft.fields[input.index].absent));
  };
  Substitution copy(graph, replace,
                    [&](Op op, std::span<const Expr> operands) { return rounded(simplified(op, operands)); });
  std::vector<Expr> values;
  for (const Assignment& assignment : pass) values.push_back(copy(assignment.value));
  return graph.function(values);
}

void add_taps(const Function& function, const std::vector<Input>& inputs, std::set<Input>& taps) {
  for (const Node& node : function.nodes) {
    if (node.op == Op::variable && inputs[node.operands[0]].kind == Input::Kind::tap)
      taps.insert(inputs[node.operands[0]]);
  }
}

/// Only what a variant reads is loaded for it.
void drop_unread_constants(RuleProgram& program, std::size_t callers_fields) {
  std::vector<std::set<int>> read_by(program.variants.size());
  for (std::size_t v = 0; v < read_by.size(); ++v) {
    std::set<Input> taps;
    for (const RuleProgram::Pass& pass : program.passes) add_taps(pass.of_variant[v], program.inputs, taps);
    for (const Input tap : taps) read_by[v].insert(tap.index);
  }
  for (int f = 0; f < std::ssize(program.fields); ++f) {
    FieldSpec& field = program.fields[f];
    if (field.role != Role::constant || read_by.front().contains(f)) continue;
    if (!read_by.back().contains(f)) field = {Role::scratch};
    if (field.loaded() && std::cmp_greater_equal(f, callers_fields)) field.feature = at_walls;
  }
  std::erase_if(program.fixed_fields,
                [&](const auto& fixed) { return !program.fields[fixed.field].loaded(); });
}

VariantWork work_of(const RuleProgram& program, std::size_t variant) {
  VariantWork work;
  for (const RuleProgram::Pass& pass : program.passes) {
    for (const Node& node : pass.of_variant[variant].nodes) {
      const bool is_long = calls_library(node.op) || (node.op >= Op::sqrt && node.op <= Op::erf);
      work.step += arity(node.op) == 0 ? 0 : is_long ? 20 : 1;
    }
  }
  work.step = std::max(work.step, 1);
  for (const FieldSpec field : program.fields) {
    if (field.used_with(program.variants[variant].features))
      work.moved += (field.loaded() ? 1 : 0) + (field.stored() ? 1 : 0);
  }
  return work;
}

void make_sparse(RuleProgram& program) {
  for (FieldSpec& field : program.fields) {
    if (field.feature == 0 && field.role != Role::scratch) field.feature = filled;
  }
  for (Variant& variant : program.variants) variant.features |= filled;
}

void check_size(const RuleProgram& program) {
  std::size_t nodes = 0;
  for (const RuleProgram::Pass& pass : program.passes) nodes += pass.of_variant.back().nodes.size();
  if (nodes > most_operations)
    throw TooLarge("takes over " + std::to_string(most_operations) + " operations in each cell");
  if (program.passes.size() > most_passes)
    throw TooLarge("takes over " + std::to_string(most_passes) + " passes over the grid");
  if (program.reach.widest() > widest_reach)
    throw TooLarge("reaches over " + std::to_string(widest_reach) + " cells");
}

}  // namespace

Margin RuleProgram::Pass::reach() const {
  Margin found;
  for (const Input tap : reads) found = found | Margin{-tap.dx, tap.dx, -tap.dy, tap.dy};
  return found;
}

RuleProgram::RuleProgram(StencilGraph& stencil, const RuleRequest& request)
    : value_bytes(request.value_bytes),
      is_wide(request.is_wide || value_bytes == sizeof(double)),
      is_for_volumes(request.is_for_volumes),
      number_count(static_cast<int>(stencil.numbers().size())) {
  for (const Assignment& assignment : request.assignments) reach = reach | stencil.reach(assignment.value);
  StepDraft draft;
  const Drafter drafter(stencil, request, *this, draft);
  const auto scheduled = schedule(draft, is_wide == (value_bytes == sizeof(double)));
  if (std::ranges::count(draft.fields, at_walls, &FieldSpec::feature) > 0) variants.push_back({0});
  variants.push_back({at_walls});
  for (const std::vector<Assignment>& assignments : scheduled) {
    if (assignments.empty()) continue;
    Pass& pass = passes.emplace_back();
    std::set<Input> taps;
    for (const Assignment& assignment : assignments) pass.writes.push_back(assignment.field);
    for (const Variant variant : variants) {
      pass.of_variant.push_back(specialised(assignments, draft, variant.features, is_wide));
      add_taps(pass.of_variant.back(), draft.inputs, taps);
    }
    std::ranges::copy_if(taps, std::back_inserter(pass.reads), &Input::is_of_neighbour);
  }
  fields = draft.fields;
  inputs = draft.inputs;
  drop_unread_constants(*this, request.roles.size());
  for (std::size_t v = 0; v < variants.size(); ++v) work.push_back(work_of(*this, v));
  if (request.is_sparse) make_sparse(*this);
  check_size(*this);
}

}  // namespace stencilsim::generated
