#include <algorithm>

#include "kernels/cpu/pass_order.hpp"
#include "kernels/cpu/tiled_engine.hpp"
#include "kernels/expression/row_program.hpp"
#include "kernels/generated/host_rule.hpp"
#include "kernels/generated/pass_rows.hpp"

namespace stencilsim::generated {
namespace {

/// A pass's banks are the ring's rows from south to north. It leaves the tile's prefetches alone, since a
/// burst of them for each row costs more than it saves.
template <class Real, class T>
class PassesOf final : public CpuPasses {
 public:
  PassesOf(const RuleProgram& program, InstructionSet vectors) {
    const auto place_of = [](Input tap) {
      return expression::RowPlace{1 + tap.dy, tap.index * cpu::field_stride<Real> + tap.dx};
    };
    for (const RuleProgram::Pass& pass : program.passes) {
      std::vector<expression::RowPlace> outputs;
      for (const int field : pass.writes) outputs.push_back(place_of({{}, field}));
      reaches_.push_back(pass.reach());
      passes_.emplace_back();
      for (const expression::Function& function : pass.of_variant)
        passes_.back().emplace_back(program, function, place_of, outputs, vectors);
    }
  }

  void run(int pass, int variant, const cpu::TileView& tile, Rows rows, int begin, int end) const override {
    typename PassRows<Real, T>::Runner run_on(passes_[pass][variant],
                                              *static_cast<const HostRule*>(tile.rule), tile.step);
    const Margin reach = reaches_[pass];
    for (int y = rows.first; y < rows.end(); ++y) {
      const Where first = tile.where(begin, y);
      run_on({tile.row<Real>(y - reach.south), tile.row<Real>(y), tile.row<Real>(y + reach.north)}, begin,
             end - begin, first.x, first.y);
    }
  }

 private:
  std::vector<Margin> reaches_;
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
