#include "kernels/expression/row_program.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/expression/native_loop.hpp"

namespace stencilsim::expression {
namespace {

template <class Real, Op op>
void loop(InstructionSet vectors, int count, Real* out,
          const std::array<typename RowProgram<Real>::Operand, 3>& operands) {
  constexpr int block = RowProgram<Real>::block;
  if constexpr (calls_library(op)) {
    const auto at = [&](int operand, int i) {
      return operands[operand].values[operands[operand].step > 0 ? i : 0];
    };
    for (int i = 0; i < count; ++i) out[i] = evaluate<op>(at(0, i), at(1, i));
  } else if constexpr (arity(op) > 0) {
    cpu::run_with(vectors, [&] {
      auto [a, b, c] = operands;
      Real* to = out;
      for (const Real* const end = to + count; to < end; to += block) {
        // Unrolled any further, it would be gone before the vectoriser saw it.
#pragma GCC unroll 4
        STENCILSIM_INDEPENDENT_ITERATIONS
        for (int i = 0; i < block; ++i) to[i] = evaluate<op>(a.values[i], b.values[i], c.values[i]);
        a.values += a.step;
        b.values += b.step;
        c.values += c.step;
      }
    });
  }
}

template <class Real>
constexpr auto loops = []<int... I>(std::integer_sequence<int, I...>) {
  return std::array{&loop<Real, Op{I}>...};
}(std::make_integer_sequence<int, op_count>{});

/// Unlike the other loops, it writes nothing beyond its count.
template <class Real>
void store_row(InstructionSet /*vectors*/, int count, Real* out,
               const std::array<typename RowProgram<Real>::Operand, 3>& operands) {
  const auto [values, step] = operands[0];
  step > 0 ? std::copy_n(values, count, out) : std::fill_n(out, count, *values);
}

/// Nodes that one instruction works out.
struct Group {
  std::vector<int> nodes;
  bool is_native;
};

/// Orders the varying operations. If `fuses`, each of those that a native loop can do joins the latest one
/// that it can, and the last group is native.
std::vector<Group> group_nodes(const Function& function, bool fuses) {
  const auto is_native = [&](int id) { return fuses && NativeLoop::can_do(function.nodes[id].op); };
  // The native loops that come after a node's own group.
  std::vector<int> later(function.nodes.size());
  std::vector<std::vector<int>> stages(1);
  for (auto id = static_cast<int>(function.nodes.size()) - 1; id >= 0; --id) {
    const Node& node = function.nodes[id];
    if (node.is_uniform || node.op == Op::variable) continue;
    stages.resize(std::max<std::size_t>(stages.size(), later[id] + 1));
    stages[later[id]].push_back(id);
    for (const int operand : std::span(node.operands).first(arity(node.op)))
      later[operand] = std::max(later[operand], later[id] + (!is_native(id) && is_native(operand) ? 1 : 0));
  }
  std::vector<Group> groups;
  for (const auto& stage : stages | std::views::reverse) {
    Group native{{}, true};
    for (const int id : stage | std::views::reverse)
      is_native(id) ? native.nodes.push_back(id) : groups.push_back({{id}, false});
    if (fuses) groups.push_back(native);
  }
  return groups;
}

}  // namespace

/// Gives each value its place, and lists the instructions.
template <class Real>
class RowProgram<Real>::Planner {
 public:
  Planner(RowProgram& program, const Function& function, std::span<const RowPlace> variables)
      : program_(program), function_(function), places_(function.nodes.size()), last_uses_(places_.size()) {
    for (int id = 0; const Node& node : function.nodes) {
      RowPlace& place = places_[id++];
      if (node.op == Op::variable) place = variables[node.operands[0]];
      if (node.is_uniform) place = constant(node.value);
      if (place.bank == RowPlace::numbers) first_spill_ = std::max(first_spill_, place.offset / block + 1);
    }
    program.number_blocks_ = first_spill_;
  }

  void plan(std::span<const RowPlace> outputs, bool fuses) {
    const std::vector<Group> groups = group_nodes(function_, fuses);
    const auto count = static_cast<int>(groups.size());
    for (int g = 0; g < count; ++g) for_operands(groups[g], [&](int operand) { last_uses_[operand] = g; });
    for (const int output : function_.outputs) last_uses_[output] = fuses ? count - 1 : count;
    for (int g = 0; g < count; ++g) {
      std::vector<NativeLoop::Store> stores;
      for (const int id : groups[g].nodes) {
        if (last_uses_[id] > g) stores.push_back({id, places_[id] = new_row()});
      }
      for (std::size_t k = 0; fuses && g + 1 == count && k < outputs.size(); ++k)
        stores.push_back({function_.outputs[k], outputs[k]});
      groups[g].is_native ? add_native(groups[g], stores) : add_loop(groups[g].nodes[0]);
      for_operands(groups[g], [&](int operand) {
        if (last_uses_[operand] != g || places_[operand].bank != RowPlace::scratch) return;
        free_rows_.push_back(places_[operand]);
        last_uses_[operand] = -1;
      });
    }
    if (!fuses) add_stores(outputs);
  }

 private:
  template <class Visit>
  void for_operands(const Group& group, const Visit& visit) const {
    for (const int id : group.nodes) {
      const Node& node = function_.nodes[id];
      std::for_each_n(node.operands.begin(), arity(node.op), visit);
    }
  }

  RowPlace constant(double value) {
    const auto [entry, is_new] = constants_.try_emplace(tag_in(static_cast<Real>(value)),
                                                        static_cast<int>(program_.constants_.size()) * block);
    if (is_new) std::ranges::fill(program_.constants_.emplace_back().values, static_cast<Real>(value));
    return {RowPlace::constants, entry->second};
  }

  RowPlace new_row() {
    if (free_rows_.empty()) return {RowPlace::scratch, program_.scratch_rows_++ * stretch_length};
    const RowPlace row = free_rows_.back();
    free_rows_.pop_back();
    return row;
  }

  void add_loop(int id) {
    const Node& node = function_.nodes[id];
    Instruction instruction{loops<Real>[static_cast<int>(node.op)], places_[id]};
    for (int i = 0; i < arity(node.op); ++i) instruction.operands[i] = places_[node.operands[i]];
    program_.instructions_.push_back(instruction);
  }

  void add_native(const Group& group, const std::vector<NativeLoop::Store>& stores) {
    const auto loop = std::make_shared<const NativeLoop>(NativeLoop::Job{
        function_, group.nodes, places_, stores, [&](double value) { return constant(value); }, first_spill_,
        sizeof(Real), program_.vectors_});
    program_.number_blocks_ = std::max(program_.number_blocks_, first_spill_ + loop->spill_blocks());
    program_.instructions_.push_back({.native = loop});
  }

  void add_stores(std::span<const RowPlace> outputs) {
    const auto copy = [&](RowPlace from, RowPlace to) {
      program_.instructions_.push_back({store_row<Real>, to, {from}});
      return to;
    };
    // A variable that is an output may lie where another output goes.
    for (const int output : function_.outputs) {
      if (std::ranges::count(outputs, places_[output]) > 0)
        places_[output] = copy(places_[output], new_row());
    }
    for (std::size_t k = 0; k < outputs.size(); ++k) copy(places_[function_.outputs[k]], outputs[k]);
  }

  RowProgram& program_;
  const Function& function_;
  std::vector<RowPlace> places_;
  /// For each node, the last group that reads it.
  std::vector<int> last_uses_;
  std::vector<RowPlace> free_rows_;
  std::map<Tag<Real>, int> constants_;
  int first_spill_ = 0;
};

template <class Real>
RowProgram<Real>::RowProgram(const Function& function, int variables, InstructionSet vectors)
    : vectors_(vectors), variables_(variables) {
  static_assert(stretch_length % block == 0);
  std::vector<RowPlace> rows;
  for (int row = 0; row < variables + std::ssize(function.outputs); ++row)
    rows.push_back({0, row * stretch_length});
  Planner(*this, function, rows).plan(std::span(rows).subspan(variables), false);
}

template <class Real>
RowProgram<Real>::RowProgram(const Function& function, std::span<const RowPlace> variables,
                             std::span<const RowPlace> outputs, InstructionSet vectors)
    : vectors_(vectors) {
  Planner(*this, function, variables).plan(outputs, NativeLoop::can_run(vectors));
}

template <class Real>
RowBanks<Real> RowProgram<Real>::own_banks() const {
  thread_local std::vector<Block> memory;
  const std::size_t blocks = number_blocks_ + scratch_rows_ * (stretch_length / block);
  if (memory.size() < blocks) memory.resize(blocks);
  RowBanks<Real> banks{};
  banks[RowPlace::numbers] = reinterpret_cast<Real*>(memory.data());
  banks[RowPlace::scratch] = reinterpret_cast<Real*>(memory.data() + number_blocks_);
  banks[RowPlace::constants] = const_cast<Real*>(constants_.front().values);
  return banks;
}

template <class Real>
void RowProgram<Real>::run(const RowBanks<Real>& banks, int count) const {
  const auto operand = [&](RowPlace place) {
    return Operand{banks[place.bank] + place.offset, place.is_row() ? block : 0};
  };
  for (const auto& [run_loop, out, in, native] : instructions_) {
    if (native) {
      (*native)(static_cast<const void*>(banks.data()), count * sizeof(Real));
    } else {
      run_loop(vectors_, count, banks[out.bank] + out.offset,
               {operand(in[0]), operand(in[1]), operand(in[2])});
    }
  }
}

template <class Real>
void RowProgram<Real>::run(Real* rows, int count) const {
  // The rest of the last block is computed too, and must not hold rubbish.
  for (Real* row = rows; row < rows + variables_ * stretch_length; row += stretch_length)
    std::fill(row + count, row + round_up(count, block), Real{1});
  RowBanks<Real> banks = own_banks();
  banks[0] = rows;
  run(banks, count);
}

template <class Real>
void RowProgram<Real>::map(std::span<const Real> points, std::span<Real> out) const {
  alignas(64) Real rows[2 * stretch_length]{};
  for (std::size_t first = 0; first < points.size(); first += stretch_length) {
    const auto count = static_cast<int>(std::min<std::size_t>(stretch_length, points.size() - first));
    std::copy_n(&points[first], count, rows);
    run(rows, count);
    std::copy_n(rows + stretch_length, count, &out[first]);
  }
}

template class RowProgram<float>;
template class RowProgram<double>;

}  // namespace stencilsim::expression
