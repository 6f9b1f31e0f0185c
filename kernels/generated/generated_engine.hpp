// Runs a generated rule on whichever device a grid has.
#pragma once

#include <functional>

#include "kernels/core/axis_table.hpp"
#include "kernels/generated/host_rule.hpp"

namespace stencilsim::generated {

/// Has a GPU's kernels compiled side by side, before their engines ask for one after the other.
void compile_ahead(const Grid& grid, const std::vector<const RuleProgram*>& programs);

template <class Real>
class GeneratedEngine {
 public:
  /// Sets the graph's numbers for a step of an advance.
  using Numbers = std::function<void(int step, std::span<double> numbers)>;

  /// `fixed` has the values of the program's fixed_fields. All have to outlive the engine.
  GeneratedEngine(const Grid& grid, const RuleProgram& program, const std::vector<const Field<Real>*>& fixed,
                  int max_steps, std::uint64_t seed);

  [[nodiscard]] int depth() const { return core_->depth(); }
  /// Like Engine::advance(), with a binding for each of the caller's fields. The random numbers depend on
  /// `first_step`, the number of the first of these steps in the whole run.
  void advance(std::span<const FieldBinding<Real>> bindings, int steps, const Numbers& numbers,
               std::int64_t first_step = 0);
  std::optional<Fault> take_fault() { return next_fault(*core_); }

 private:
  template <class T>
  void set_numbers(int steps, const Numbers& numbers, T* arguments);

  Device& device_;
  const RuleProgram& program_;
  std::vector<FieldBinding<Real>> bindings_;
  std::unique_ptr<CpuPasses> cpu_passes_;
  std::vector<AxisTable<std::uint32_t>> coordinates_;
  Buffer<std::byte> step_values_;
  std::vector<std::byte> step_values_on_host_;
  HostRule rule_{};
  std::unique_ptr<EngineCore> core_;
};

}  // namespace stencilsim::generated
