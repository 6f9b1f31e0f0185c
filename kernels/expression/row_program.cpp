#include "kernels/expression/row_program.hpp"

#include <algorithm>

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

/// For each node, the last one that reads it. An output is read after all nodes.
std::vector<int> last_uses(const Function& function) {
  std::vector<int> uses(function.nodes.size(), -1);
  for (int id = 0; const Node& node : function.nodes) {
    for (int i = 0; i < arity(node.op) && !node.is_uniform; ++i) uses[node.operands[i]] = id;
    ++id;
  }
  for (const int output : function.outputs) uses[output] = static_cast<int>(function.nodes.size());
  return uses;
}

}  // namespace

template <class Real>
RowProgram<Real>::RowProgram(const Function& function, int variables, InstructionSet vectors)
    : vectors_(vectors), variables_(variables), uniforms_(1) {
  static_assert(stretch_length % block == 0);
  const auto output_row = [&](std::ptrdiff_t output) {
    return Place{Place::given, static_cast<int>(variables + output) * stretch_length};
  };
  std::vector<int> uses = last_uses(function);
  std::vector<Place> places(function.nodes.size());
  std::vector<Place> free_rows;
  for (int id = 0; id < std::ssize(function.nodes); ++id) {
    const Node& node = function.nodes[id];
    if (node.op == Op::variable) {
      places[id] = {Place::given, node.operands[0] * stretch_length};
    } else if (node.is_uniform) {
      places[id] = {Place::uniform, static_cast<int>(uniforms_.size()) * block};
      std::ranges::fill(uniforms_.emplace_back().values, static_cast<Real>(node.value));
    } else {
      Instruction& instruction =
          instructions_.emplace_back(Instruction{loops<Real>[static_cast<int>(node.op)]});
      for (int i = 0; i < arity(node.op); ++i) {
        const int operand = node.operands[i];
        instruction.operands[i] = places[operand];
        if (uses[operand] != id || places[operand].bank != Place::scratch) continue;
        free_rows.push_back(places[operand]);
        uses[operand] = -1;
      }
      if (free_rows.empty()) free_rows.push_back({Place::scratch, scratch_rows_++ * stretch_length});
      const auto output = std::ranges::find(function.outputs, id);
      const bool is_output = output != function.outputs.end();
      instruction.out = places[id] =
          is_output ? output_row(output - function.outputs.begin()) : free_rows.back();
      if (!is_output) free_rows.pop_back();
    }
  }
  for (int k = 0; const int output : function.outputs) {
    const Place from = places[output];
    if (const Place to = output_row(k++); from.bank != to.bank || from.offset != to.offset)
      instructions_.push_back({loops<Real>[static_cast<int>(Op::copy)], to, { from }});
  }
}

template <class Real>
void RowProgram<Real>::run(Real* rows, int count) const {
  thread_local std::vector<Block> scratch;
  scratch.resize(std::max<std::size_t>(scratch.size(), scratch_rows_ * (stretch_length / block)));
  // The rest of the last block is computed too, and must not hold rubbish.
  for (Real* row = rows; row < rows + variables_ * stretch_length; row += stretch_length)
    std::fill(row + count, row + round_up(count, block), Real{1});
  const std::array banks{rows, reinterpret_cast<Real*>(scratch.data()),
                         reinterpret_cast<Real*>(const_cast<Block*>(uniforms_.data()))};
  const auto operand = [&](Place place) {
    return Operand{banks[place.bank] + place.offset, place.bank == Place::uniform ? 0 : block};
  };
  for (const auto& [run_loop, out, in] : instructions_)
    run_loop(vectors_, count, banks[out.bank] + out.offset, {operand(in[0]), operand(in[1]), operand(in[2])});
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
