#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "kernels/core/formulas.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/expression/row_program.hpp"
#include "kernels/generated/host_rule.hpp"

namespace stencilsim::generated {

/// One variant of a pass on the CPU, which works in T on fields of Real. Its first three banks are the
/// caller's. The fourth has the rows that need preparing: draws, and all fields if T is not Real.
template <class Real, class T>
class PassRows {
  using RowPlace = expression::RowPlace;
  static constexpr bool converts = !std::is_same_v<Real, T>;
  static constexpr int prepared_bank = 3;
  static constexpr int block = expression::RowProgram<T>::block;

 public:
  using Banks = std::array<Real*, prepared_bank>;
  using PlaceOf = std::function<RowPlace(Input tap)>;

  /// The function's variables are the program's inputs.
  PassRows(const RuleProgram& program, const expression::Function& function, const PlaceOf& place_of,
           std::vector<RowPlace> outputs, InstructionSet vectors)
      : outputs_(std::move(outputs)), vectors_(vectors), rows_(plan(program, function, place_of)) {}

  /// A pass in one step, on one thread. No other pass may run on that thread while this is in use.
  class Runner {
   public:
    Runner(const PassRows& pass, const HostRule& rule, int step)
        : pass_(pass), noise_(rule.noise), step_(step) {
      thread_local std::vector<T> prepared;
      prepared.resize(
          std::max(prepared.size(), (pass.prepared_.size() + pass.outputs_.size()) * stretch_length));
      banks_[prepared_bank] = prepared.data();
      for (int n = 0; const Input number : pass.numbers_)
        std::fill_n(banks_[RowPlace::numbers] + block * n++, block, rule.number<T>(number, step));
    }

    /// Runs on `count` cells from `start` in each bank, in whole cache lines. Only draws need the first one's
    /// column and row.
    void operator()(const Banks& banks, int start, int count, int x, int y) {
      T* const prepared = banks_[prepared_bank];
      const int longest =
          converts || pass_.rows_.has_scratch() || !pass_.prepared_.empty() ? stretch_length : count;
      for (int first = 0; first < count; first += longest) {
        const int length = std::min(longest, count - first);
        const auto bank = [&](int b) { return banks[b] + start + first; };
        if constexpr (!converts) {
          for (int b = 0; b < prepared_bank; ++b) banks_[b] = bank(b);
        }
        if (!pass_.prepared_.empty())
          pass_.prepare(noise_, {bank(0), bank(1), bank(2)}, {x + first, y, step_, 0}, length, prepared);
        pass_.rows_.run(banks_, length);
        for (std::size_t k = 0; converts && k < pass_.outputs_.size(); ++k) {
          const RowPlace output = pass_.outputs_[k];
          std::copy_n(prepared + (pass_.prepared_.size() + k) * stretch_length, length,
                      bank(output.bank) + output.offset);
        }
      }
    }

   private:
    const PassRows& pass_;
    const CellNoise& noise_;
    int step_;
    expression::RowBanks<T> banks_ = pass_.rows_.own_banks();
  };

 private:
  expression::RowProgram<T> plan(const RuleProgram& program, const expression::Function& function,
                                 const PlaceOf& place_of) {
    const auto prepared_row = [](std::size_t row) {
      return RowPlace{prepared_bank, static_cast<int>(row) * stretch_length};
    };
    std::vector<RowPlace> variables(program.inputs.size());
    for (const expression::Node& node : function.nodes) {
      if (node.op != expression::Op::variable) continue;
      const Input input = program.inputs[node.operands[0]];
      RowPlace& place = variables[node.operands[0]];
      if (input.kind == Input::Kind::tap && !converts) {
        place = place_of(input);
      } else if (input.kind == Input::Kind::tap || input.kind == Input::Kind::draw) {
        place = prepared_row(prepared_.size());
        prepared_.push_back(input);
        sources_.push_back(input.kind == Input::Kind::tap ? place_of(input) : RowPlace{});
      } else {
        place = {RowPlace::numbers, static_cast<int>(numbers_.size()) * block};
        numbers_.push_back(input);
      }
    }
    std::vector<RowPlace> outputs = outputs_;
    for (std::size_t k = 0; converts && k < outputs.size(); ++k)
      outputs[k] = prepared_row(prepared_.size() + k);
    return {function, variables, outputs, vectors_};
  }

  void prepare(CellNoise noise, const Banks& fields, Where first, int count, T* rows) const {
    cpu::run_with(vectors_, [&] {
      for (std::size_t i = 0; i < prepared_.size(); ++i) {
        const Input input = prepared_[i];
        T* const row = rows + i * stretch_length;
        if (input.kind == Input::Kind::tap) {
          std::copy_n(fields[sources_[i].bank] + sources_[i].offset, count, row);
          continue;
        }
        // Both numbers of a draw come at once.
        const auto twin =
            std::ranges::find(prepared_, Input{input.kind, input.index, 1 - input.dx, input.dy});
        if (twin < prepared_.begin() + static_cast<int>(i)) continue;
        T unused[stretch_length];
        T* const other =
            twin == prepared_.end() ? unused : rows + (twin - prepared_.begin()) * stretch_length;
        fill_draws(noise, {first.x, first.y, first.step + input.dy, 0}, input.index, count,
                   input.dx == 0 ? row : other, input.dx == 0 ? other : row);
      }
    });
  }

  static void fill_draws(CellNoise noise, Where first, int stream, int count, T* firsts, T* seconds) {
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) {
      const CellNoise::Draw draw = noise.draw(first.x + i, first.y, first.step, stream);
      firsts[i] = static_cast<T>(draw.numbers[0]);
      seconds[i] = static_cast<T>(draw.numbers[1]);
    }
  }

  std::vector<RowPlace> outputs_;
  InstructionSet vectors_;
  std::vector<Input> numbers_;
  std::vector<Input> prepared_;
  /// Where each prepared tap comes from.
  std::vector<RowPlace> sources_;
  expression::RowProgram<T> rows_;
};

}  // namespace stencilsim::generated
