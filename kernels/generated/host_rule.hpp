// A generated rule on the CPU's two engines.
#pragma once

#include "kernels/core/engine.hpp"
#include "kernels/cpu/tile_kernel.hpp"
#include "kernels/generated/rule_data.hpp"
#include "kernels/generated/rule_program.hpp"

namespace stencilsim::generated {

struct HostRule : RuleData<void, most_arguments> {
  /// An argument, or a value of a step.
  template <class T>
  [[nodiscard]] T number(Input input, int step) const {
    if (input.kind == Input::Kind::step_value)
      return static_cast<const T*>(step_values)[step * program->step_values.outputs.size() + input.index];
    return sizeof(T) == sizeof(double) ? static_cast<T>(wide[input.index]) : narrow[input.index];
  }

  /// See Slab::plane.
  int plane_rows;
};

/// The tuned engine's loops on a 2D grid.
class CpuPasses {
 public:
  static std::unique_ptr<CpuPasses> make(const RuleProgram& program, InstructionSet vectors);

  virtual ~CpuPasses() = default;
  virtual void run(int pass, int variant, const cpu::TileView& tile, Rows rows, int begin, int end) const = 0;
};

std::unique_ptr<EngineCore> make_cpu_engine(const Grid& grid, const EngineSetup& setup);
std::unique_ptr<EngineCore> make_cpu_march(const Grid& grid, const EngineSetup& setup);
std::unique_ptr<EngineCore> make_reference_engine(const Grid& grid, const EngineSetup& setup);

}  // namespace stencilsim::generated
