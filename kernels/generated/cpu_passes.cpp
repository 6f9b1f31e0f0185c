#include <algorithm>

#include "kernels/cpu/pass_order.hpp"
#include "kernels/cpu/tiled_engine.hpp"
#include "kernels/expression/row_program.hpp"
#include "kernels/generated/host_rule.hpp"

namespace stencilsim::generated {
namespace {

using expression::RowPlace;

/// One variant of a pass, which works in T on fields of Real. The first three banks are the ring's rows from
/// south to north. The fourth has the rows that need preparing: draws, and all fields if T is not Real.
/// It leaves the tile's prefetches alone, since a burst of them for each row costs more than it saves.
template <class Real, class T>
class PassRows {
  static constexpr bool converts = !std::is_same_v<Real, T>;
  static constexpr int prepared_bank = 3;
  static constexpr int block = expression::RowProgram<T>::block;
  static constexpr int line = cpu::line_bytes / sizeof(Real);

 public:
  PassRows(const RuleProgram& program, const RuleProgram::Pass& pass, int variant, InstructionSet vectors)
      : reach_(pass.reach()),
        writes_(pass.writes),
        vectors_(vectors),
        rows_(plan(program, pass.of_variant[variant])) {}

  void run(const cpu::TileView& tile, Rows rows, int begin, int end) const {
    const auto& rule = *static_cast<const HostRule*>(tile.rule);
    thread_local std::vector<T> prepared;
    prepared.resize(std::max(prepared.size(), (prepared_.size() + writes_.size()) * stretch_length));
    expression::RowBanks<T> banks = rows_.own_banks();
    banks[prepared_bank] = prepared.data();
    for (int n = 0; const Input number : numbers_)
      std::fill_n(banks[RowPlace::numbers] + block * n++, block, rule.number<T>(number, tile.step));
    for (int y = rows.first; y < rows.end(); ++y) {
      for (int first = begin; first < end; first += stretch_length) {
        const int count = std::min(stretch_length, end - first);
        const std::array ring{tile.row<Real>(y - reach_.south) + first, tile.row<Real>(y) + first,
                              tile.row<Real>(y + reach_.north) + first};
        if constexpr (!converts) std::ranges::copy(ring, banks.begin());
        if (!prepared_.empty()) prepare(rule.noise, ring, tile.where(first, y), count, prepared.data());
        rows_.run(banks, count);
        for (std::size_t k = 0; converts && k < writes_.size(); ++k)
          std::copy_n(&prepared[(prepared_.size() + k) * stretch_length], count,
                      ring[1] + offset_of({{}, writes_[k]}));
      }
    }
  }

 private:
  static int offset_of(Input tap) { return tap.index * cpu::field_stride<Real> + tap.dx; }

  expression::RowProgram<T> plan(const RuleProgram& program, const expression::Function& function) {
    const auto prepared_row = [](std::size_t row) {
      return RowPlace{prepared_bank, static_cast<int>(row) * stretch_length};
    };
    std::vector<RowPlace> variables(program.inputs.size());
    for (const expression::Node& node : function.nodes) {
      if (node.op != expression::Op::variable) continue;
      const Input input = program.inputs[node.operands[0]];
      RowPlace& place = variables[node.operands[0]];
      if (input.kind == Input::Kind::tap && !converts) {
        place = {1 + input.dy, offset_of(input)};
      } else if (input.kind == Input::Kind::tap || input.kind == Input::Kind::draw) {
        place = prepared_row(prepared_.size());
        prepared_.push_back(input);
      } else {
        place = {RowPlace::numbers, static_cast<int>(numbers_.size()) * block};
        numbers_.push_back(input);
      }
    }
    std::vector<RowPlace> outputs;
    for (const int field : writes_)
      outputs.push_back(converts ? prepared_row(prepared_.size() + outputs.size())
                                 : RowPlace{1, offset_of({{}, field})});
    return {function, variables, outputs, vectors_};
  }

  void prepare(CellNoise noise, const std::array<Real*, 3>& ring, Where first, int count, T* rows) const {
    cpu::run_with(vectors_, [&] {
      for (std::size_t i = 0; i < prepared_.size(); ++i) {
        const Input input = prepared_[i];
        T* const row = rows + i * stretch_length;
        if (input.kind == Input::Kind::tap) {
          std::copy_n(ring[1 + input.dy] + offset_of(input), count, row);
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

  Margin reach_;
  std::vector<int> writes_;
  InstructionSet vectors_;
  std::vector<Input> numbers_;
  std::vector<Input> prepared_;
  expression::RowProgram<T> rows_;
};

template <class Real, class T>
class PassesOf final : public CpuPasses {
 public:
  PassesOf(const RuleProgram& program, InstructionSet vectors) {
    for (const RuleProgram::Pass& pass : program.passes) {
      passes_.emplace_back();
      for (int v = 0; v < std::ssize(program.variants); ++v)
        passes_.back().emplace_back(program, pass, v, vectors);
    }
  }

  void run(int pass, int variant, const cpu::TileView& tile, Rows rows, int begin, int end) const override {
    passes_[pass][variant].run(tile, rows, begin, end);
  }

 private:
  std::vector<std::vector<PassRows<Real, T>>> passes_;
};

/// The engine tells its loops apart by their addresses, so each variant of each pass has one.
constexpr auto pass_loops = []<int... I>(std::integer_sequence<int, I...>) {
  return std::array<cpu::Loop, sizeof...(I)>{[](const cpu::TileView& tile, Rows rows, int begin, int end) {
    static_cast<const HostRule*>(tile.rule)->cpu_passes->run(I / 2, I % 2, tile, rows, begin, end);
  }...};
}(std::make_integer_sequence<int, 2 * most_passes>{});

/// As cpu::rows_behind() for a compiled rule.
int rows_behind(const RuleProgram::Pass& earlier, const RuleProgram::Pass& later) {
  int rows = 0;
  for (const Input tap : later.reads)
    rows = std::max(rows, std::ranges::count(earlier.writes, tap.index) > 0 ? -tap.dy : 0);
  for (const Input tap : earlier.reads)
    rows = std::max(rows, std::ranges::count(later.writes, tap.index) > 0 ? tap.dy : 0);
  return rows;
}

}  // namespace

std::unique_ptr<CpuPasses> CpuPasses::make(const RuleProgram& program, InstructionSet vectors) {
  if (program.value_bytes == sizeof(double))
    return std::make_unique<PassesOf<double, double>>(program, vectors);
  if (program.is_wide) return std::make_unique<PassesOf<float, double>>(program, vectors);
  return std::make_unique<PassesOf<float, float>>(program, vectors);
}

std::unique_ptr<EngineCore> make_cpu_engine(const Grid& grid, const EngineSetup& setup) {
  const RuleProgram& program = *setup.program;
  std::vector<int> lags(program.passes.size());
  cpu::TileKernel kernel{.step_lag = cpu::solve_lags(lags, [&](int earlier, int later) {
                           return rows_behind(program.passes[earlier], program.passes[later]);
                         })};
  kernel.fused.resize(program.variants.size());
  for (std::size_t p = 0; p < lags.size(); ++p)
    kernel.passes.push_back({lags[p], program.passes[p].reach(), {pass_loops[2 * p], pass_loops[2 * p + 1]}});
  return cpu::make_tiled_engine(grid, setup, program.spec(), kernel);
}

}  // namespace stencilsim::generated
