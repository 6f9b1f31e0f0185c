#include "kernels/generated/pass_schedule.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace stencilsim::generated {

using expression::Op;
using expression::Substitution;

Expr StepDraft::input(Input wanted) {
  const auto [entry, is_new] = variables_.try_emplace(wanted, inputs.size());
  if (is_new) inputs.push_back(wanted);
  return graph.variable(entry->second);
}

int StepDraft::add_field(FieldSpec spec) {
  if (fields.size() == most_rule_fields)
    throw expression::TooLarge("needs over " + std::to_string(most_rule_fields) + " values in each cell");
  fields.push_back(spec);
  return static_cast<int>(fields.size()) - 1;
}

std::vector<Input> StepDraft::taps_in(Expr value) const {
  std::vector<Input> taps;
  for (const int variable : variables_in(value)) {
    if (inputs[variable].kind == Input::Kind::tap) taps.push_back(inputs[variable]);
  }
  return taps;
}

namespace {

/// The rows of other cells that a pass may read. A GPU's warps trade them through shared memory, and this
/// many fit on every card.
constexpr std::size_t most_rows = 12;
/// Fewer operations than this are done again, rather than carried from one pass to another.
constexpr int worth_storing = 12;

class Scheduler {
  /// Fields, each with the dy at which it is read.
  using RowSet = std::set<std::pair<int, int>>;

  struct Placed : Assignment {
    int pass = 0;
  };

 public:
  explicit Scheduler(StepDraft& draft) : draft_(draft) {}

  std::vector<std::vector<Assignment>> run(bool may_round) {
    Substitution narrowed(
        draft_.graph, [](Expr) { return std::nullopt; },
        [&](Op op, std::span<const Expr> operands) { return within_rows(op, operands); });
    for (const auto [field, value] : draft_.assignments) place({field, narrowed(value)});
    if (may_round) share_work();
    delay_local_states();
    for (std::size_t i = 0, count = placed_.size(); i < count; ++i) protect_old_state(i);
    std::vector<std::vector<Assignment>> passes(std::ranges::max(placed_, {}, &Placed::pass).pass + 1);
    for (const Placed& one : placed_) passes[one.pass].push_back(one);
    return passes;
  }

 private:
  const RowSet& rows_of(Expr value) {
    const auto [entry, is_new] = rows_.try_emplace(value.id());
    if (const expression::Node node = value.node(); is_new && node.op == Op::variable) {
      const Input input = draft_.inputs[node.operands[0]];
      if (input.kind == Input::Kind::tap && input.dy != 0) entry->second.emplace(input.index, input.dy);
    }
    return entry->second;
  }

  /// Builds a node. If it would read too many rows, its operands go through scratch.
  Expr within_rows(Op op, std::span<const Expr> given) {
    std::vector operands(given.begin(), given.end());
    RowSet rows;
    for (const Expr operand : operands) rows.merge(RowSet(rows_of(operand)));
    if (rows.size() > most_rows) {
      for (Expr& operand : operands) {
        if (rows_of(operand).empty()) continue;
        const int field = draft_.add_field({Role::scratch});
        place({field, operand});
        operand = draft_.tap(field);
      }
      rows.clear();
    }
    const Expr result = draft_.graph.apply(op, operands);
    rows_.try_emplace(result.id(), rows);
    return result;
  }

  /// In the first pass that comes after the scratch that it reads, and has room for its rows.
  void place(Assignment assignment) {
    int pass = 0;
    for (const Input tap : draft_.taps_in(assignment.value)) {
      if (draft_.fields[tap.index].role == Role::scratch) pass = std::max(pass, pass_of_.at(tap.index) + 1);
    }
    for (;; ++pass) {
      RowSet together = rows_of_pass_[pass];
      together.merge(RowSet(rows_of(assignment.value)));
      if (together.size() > most_rows) continue;
      rows_of_pass_[pass] = together;
      break;
    }
    pass_of_[assignment.field] = pass;
    placed_.push_back({assignment, pass});
  }

  /// Has later passes read from scratch what an earlier one has worked out.
  void share_work() {
    std::map<int, int> first_pass;
    std::map<int, int> operations;
    std::map<int, int> stored_in;
    for (const Placed& one : placed_) {
      if (draft_.fields[one.field].role == Role::scratch) stored_in.emplace(one.value.id(), one.field);
      for (const int id : nodes_behind(draft_.graph, {one.value})) {
        const expression::Node& node = draft_.graph[id];
        int& first = first_pass.try_emplace(id, one.pass).first->second;
        first = std::min(first, one.pass);
        int count = arity(node.op) == 0 ? 0 : node.op >= Op::sqrt && node.op <= Op::erf ? worth_storing : 1;
        for (int i = 0; i < arity(node.op); ++i) count += operations[node.operands[i]];
        operations[id] = std::min(count, worth_storing);
      }
    }
    std::map<int, Substitution> in_pass;
    const auto earlier_result = [&](Expr node, int pass) -> std::optional<Expr> {
      const auto stored = stored_in.find(node.id());
      if (stored != stored_in.end() && pass_of_[stored->second] < pass && arity(node.node().op) > 0)
        return draft_.tap(stored->second);
      if (first_pass[node.id()] == pass || operations[node.id()] < worth_storing) return std::nullopt;
      const int field = stored_in[node.id()] = draft_.add_field({Role::scratch});
      placed_.push_back({{field, node}, pass_of_[field] = first_pass[node.id()]});
      return draft_.tap(field);
    };
    // The list grows meanwhile.
    for (std::size_t i = 0; i < placed_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      const int pass = placed_[i].pass;
      const auto replace = [&, pass](Expr node) { return earlier_result(node, pass); };
      placed_[i].value = in_pass.try_emplace(pass, draft_.graph, replace).first->second(placed_[i].value);
    }
  }

  /// The first pass that may overwrite a field.
  [[nodiscard]] int free_from(int field) {
    int pass = 0;
    for (const Placed& one : placed_) {
      auto [taps, is_new] = taps_.try_emplace(one.value.id());
      if (is_new) taps->second = draft_.taps_in(one.value);
      for (const Input tap : taps->second) {
        if (tap.index == field) pass = std::max(pass, one.pass + (tap.is_of_neighbour() ? 1 : 0));
      }
    }
    return pass;
  }

  [[nodiscard]] bool is_state(const Placed& one) const {
    return draft_.fields[one.field].role == Role::state;
  }

  /// A state whose new value needs no neighbour simply waits until its old one has been read.
  void delay_local_states() {
    for (bool has_moved = true; std::exchange(has_moved, false);) {
      for (Placed& one : placed_) {
        if (!is_state(one) || std::ranges::any_of(draft_.taps_in(one.value), &Input::is_of_neighbour))
          continue;
        const int pass = std::max(one.pass, free_from(one.field));
        has_moved |= std::exchange(one.pass, pass) != pass;
      }
    }
  }

  /// Any other one waits in scratch.
  void protect_old_state(std::size_t i) {
    if (!is_state(placed_[i])) return;
    const int state = placed_[i].field;
    const int pass = free_from(state);
    if (pass <= placed_[i].pass) return;
    placed_[i].field = draft_.add_field({Role::scratch});
    placed_.push_back({{state, draft_.tap(placed_[i].field)}, pass});
  }

  StepDraft& draft_;
  std::deque<Placed> placed_;
  std::map<int, int> pass_of_;
  std::map<int, RowSet> rows_of_pass_;
  /// By nodes.
  std::map<int, RowSet> rows_;
  std::map<int, std::vector<Input>> taps_;
};

}  // namespace

std::vector<std::vector<Assignment>> schedule(StepDraft& draft, bool may_round) {
  return Scheduler(draft).run(may_round);
}

}  // namespace stencilsim::generated
