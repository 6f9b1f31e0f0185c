// Kernels that are compiled at run time. These tests need NVRTC, but no GPU.
#ifdef STENCILSIM_WITH_CUDA
#include <gmock/gmock.h>

#include <fstream>

#include "kernels/expression/formula_program.hpp"
#include "kernels/generated/gpu_rule.hpp"
#include "kernels/jit/kernel_cache.hpp"
#include "kernels/march/gpu_code.hpp"
#include "kernels/march/gpu_plan.hpp"
#include "tests/kernels/random_rule.hpp"
#include "tests/support/scratch.hpp"

namespace stencilsim::jit {
namespace {

namespace fs = std::filesystem;

const std::string potential_map =
    "map_points<stencilsim::rules::LocalPotential<float, stencilsim::rules::SlopeFormula<float>>>";

std::string with_all_operations(bool is_wide) {
  using namespace expression;
  Graph graph;
  Expr result = graph.variable(0) * graph.argument("a", 2);
  for (int op = static_cast<int>(Op::copy); op < op_count; ++op) {
    const std::array operands{result, graph.argument("b", op), graph.constant(HUGE_VAL)};
    result = graph.apply(static_cast<Op>(op), std::span(operands).first(arity(static_cast<Op>(op))));
  }
  return FormulaProgram(graph.function({result}), 1, is_wide, InstructionSet::baseline).cuda_source();
}

TEST(Nvrtc, CompilesEveryKindOfGeneratedKernel) {
  const auto expect_cubin = [](const std::string& formulas, const std::string& name, int capability) {
    const CompiledKernel kernel = compile({formulas, name, capability});
    EXPECT_THAT(kernel.image,
                testing::AllOf(testing::StartsWith("\177ELF"), testing::HasSubstr(kernel.symbol)))
        << name;
  };
  const auto expect_rule = [&](RandomRule::Kind kind, int capability) {
    expect_cubin(generated::GpuRule(RandomRule(kind, 1).program, 1e5).source, generated::GpuRule::kernel_name,
                 capability);
  };
  expect_rule({.states = 2, .value_bytes = 8}, 90);
  expect_rule({.states = 1, .value_bytes = 4, .is_wide = true}, 86);
  expect_rule({.states = 16, .value_bytes = 4}, 75);
  expect_cubin("", "advance_tiles<stencilsim::cuda::Narrowed<stencilsim::rules::Te<double>, true>>", 90);
  for (const bool is_wide : {false, true}) expect_cubin(with_all_operations(is_wide), potential_map, 90);
}

TEST(Nvrtc, CompilesMarchesThatFitTheirCards) {
  const auto expect_march = [](RandomRule::Kind kind, int steps, int capability, int shared_bytes) {
    const RandomRule rule(kind, 1);
    const march::GpuPlan plan(rule.program, 1, steps, {101, 64}, shared_bytes);
    EXPECT_LE(plan.shape.shared_bytes(), shared_bytes);
    const std::string source = march::gpu_source(rule.program, 1, plan.line, plan.shape);
    EXPECT_THAT(compile({source, march::gpu_kernel_name, capability}).image, testing::StartsWith("\177ELF"));
    return plan.shape;
  };
  EXPECT_GT(expect_march({1, 8, false, true}, 2, 90, 227 << 10).ahead, 0);
  EXPECT_TRUE(expect_march({8, 4, true, true}, 1, 75, 8 << 10).spills);
}

TEST(Nvrtc, GivesPtxToAGpuThatItDoesNotKnow) {
  const KernelSource source{with_all_operations(true), potential_map, 990};
  EXPECT_THAT(compile(source).image, testing::HasSubstr(".target sm_"));
  EXPECT_NE(describe(source), describe({source.definitions, source.name, 90}));
}

class Cache : public testing::Test {
 protected:
  std::string fetch(const std::string& key, const fs::path& folder) {
    return KernelCache(folder)
        .fetch(key,
               [&] {
                 ++compilations_;
                 return CompiledKernel{"symbol", std::string(3, '\0') + key};
               })
        .image.substr(3);
  }
  std::string fetch(const std::string& key) { return fetch(key, folder_); }

  Scratch scratch_;
  fs::path folder_ = scratch_.path() / "kernels";
  int compilations_ = 0;
};

TEST_F(Cache, CompilesEachKernelOnce) {
  for (const char* key : {"one", "two", "one", "two"}) EXPECT_EQ(fetch(key), key);
  EXPECT_EQ(compilations_, 2);
}

TEST_F(Cache, ReplacesADamagedFile) {
  fetch("one");
  const fs::path file = fs::directory_iterator(folder_)->path();
  fs::resize_file(file, fs::file_size(file) - 1);
  EXPECT_EQ(fetch("one"), "one");
  EXPECT_EQ(fetch("one"), "one");
  EXPECT_EQ(compilations_, 2);
}

TEST_F(Cache, CostsOnlyTimeIfItCannotBeWritten) {
  std::ofstream(folder_) << "a file in the way";
  for (const fs::path& folder : {folder_, folder_, fs::path()}) EXPECT_EQ(fetch("one", folder), "one");
  EXPECT_EQ(compilations_, 3);
}

TEST_F(Cache, StaysWithinItsCapacityAndSparesOtherFiles) {
  fetch("first");
  std::ofstream(folder_ / "notes.txt") << "mine";
  for (int i = 0; i < KernelCache::capacity + 5; ++i) fetch(std::to_string(i));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), KernelCache::capacity + 1);
  EXPECT_TRUE(fs::exists(folder_ / "notes.txt"));
}

}  // namespace
}  // namespace stencilsim::jit
#endif
