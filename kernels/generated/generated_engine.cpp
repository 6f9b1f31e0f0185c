#include "kernels/generated/generated_engine.hpp"

#include <algorithm>

#include "kernels/decomposition/piecewise_engine.hpp"
#include "kernels/generated/gpu_rule.hpp"

namespace stencilsim::generated {

void compile_ahead([[maybe_unused]] const Grid& grid,
                   [[maybe_unused]] const std::vector<const RuleProgram*>& programs) {
  if constexpr (built_with_cuda) {
    if (grid.device().kind() != DeviceKind::cuda) return;
    parallel_for(grid.device().options().threads, static_cast<int>(programs.size()), [&](int i) {
      (programs[i]->is_for_volumes ? compile_march_for_gpu : compile_for_gpu)(grid, *programs[i]);
    });
  }
}

template <class Real>
GeneratedEngine<Real>::GeneratedEngine(const Grid& grid, const RuleProgram& program,
                                       const std::vector<const Field<Real>*>& fixed, int max_steps,
                                       std::uint64_t seed)
    : device_(grid.device()), program_(program), bindings_(program.fields.size()) {
  for (std::size_t i = 0; i < fixed.size(); ++i) bindings_[program.fixed_fields[i].field].from = fixed[i];
  if (std::ranges::count(program.inputs, Input::Kind::draw, &Input::kind) > 0) {
    for (const int length : {grid.extent().width, grid.extent().height})
      coordinates_.emplace_back(device_, length, std::identity());
    rule_.noise = {seed, 0, coordinates_[0].origin(), coordinates_[1].origin(), 0};
  }
  MakeEngine make = make_reference_engine;
  if (device_.kind() == DeviceKind::cpu) {
    make = program.is_for_volumes ? make_cpu_march : make_cpu_engine;
    if (!program.is_for_volumes) cpu_passes_ = CpuPasses::make(program, device_.options().widest_vectors);
  }
  if constexpr (built_with_cuda) {
    if (device_.kind() == DeviceKind::cuda) make = program.is_for_volumes ? make_gpu_march : make_gpu_engine;
  }
  rule_.noise.rows = grid.extent().height;
  rule_.plane_rows = grid.slab().plane;
  rule_.program = &program;
  rule_.cpu_passes = cpu_passes_.get();
  core_ = make_in_pieces(grid, {.max_steps = max_steps, .program = &program}, program.spec(), make);
}

template <class Real>
template <class T>
void GeneratedEngine<Real>::set_numbers(int steps, const Numbers& numbers, T* arguments) {
  std::vector<double> given(program_.number_count);
  std::vector<double> found(program_.arguments.outputs.size());
  numbers(0, given);
  program_.arguments.at(given.data(), found.data());
  std::ranges::copy(found, arguments);
  found.resize(program_.step_values.outputs.size());
  std::vector<T> table;
  for (int step = 0; !found.empty() && step < steps; ++step) {
    numbers(step, given);
    program_.step_values.at(given.data(), found.data());
    table.insert(table.end(), found.begin(), found.end());
  }
  const std::span bytes = std::as_bytes(std::span(table));
  if (program_.is_for_volumes) {
    // A march hands each launch its own steps' values.
    step_values_on_host_.assign(bytes.begin(), bytes.end());
    rule_.step_values = step_values_on_host_.data();
    return;
  }
  if (bytes.size() > step_values_.size()) {
    // A launch may still be reading the old table.
    device_.wait();
    step_values_ = Buffer<std::byte>(device_, 2 * bytes.size());
  }
  step_values_.upload(bytes);
  rule_.step_values = step_values_.data();
}

template <class Real>
void GeneratedEngine<Real>::advance(std::span<const FieldBinding<Real>> bindings, int steps,
                                    const Numbers& numbers, std::int64_t first_step) {
  program_.is_wide ? set_numbers(steps, numbers, rule_.wide) : set_numbers(steps, numbers, rule_.narrow);
  rule_.noise.first_step = first_step;
  std::ranges::copy(bindings, bindings_.begin());
  std::vector<ArrayBinding> arrays(bindings_.size());
  advance_fields<Real>(*core_, program_.fields, &rule_, bindings_, arrays, steps);
}

template class GeneratedEngine<float>;
template class GeneratedEngine<double>;

}  // namespace stencilsim::generated
