#include "kernels/reference/plain_engine.hpp"

#include "kernels/core/flush_denormals.hpp"

namespace stencilsim::reference {

namespace {

class PlainEngine final : public EngineCore {
 public:
  PlainEngine(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, StepKernel kernel)
      : EngineCore(grid, rule),
        kernel_(kernel),
        copy_{grid.nodes(), {grid.stored_extent(), setup.sites}, {}} {
    const std::int64_t bytes =
        grid.stored_extent().cells() * rule.array_count(grid.layers()) * rule.value_bytes;
    grid.device().require_memory("the reference engine's copy of the grid", 0, static_cast<double>(bytes));
    copy_.values = Buffer<std::byte>(grid.device(), bytes, Memory::host);
  }

  [[nodiscard]] int depth() const override { return 1; }

 private:
  void run(const Advance& advance) override {
    const cpu::FlushDenormals flush;
    for (int round = 0; round < advance.series.rounds; ++round) kernel_(advance, round, copy_);
  }

  StepKernel kernel_;
  PlainGrid copy_;
};

}  // namespace

std::unique_ptr<EngineCore> make_plain_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, StepKernel kernel) {
  return std::make_unique<PlainEngine>(grid, setup, rule, kernel);
}

}  // namespace stencilsim::reference
