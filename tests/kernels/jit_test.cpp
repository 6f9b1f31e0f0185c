// Kernels that are compiled at run time. These tests need NVRTC, but no GPU.
#ifdef STENCILSIM_WITH_CUDA
#include <gmock/gmock.h>

#include <fstream>

#include "kernels/expression/formula_program.hpp"
#include "kernels/jit/kernel_cache.hpp"
#include "tests/support/scratch.hpp"

namespace stencilsim::jit {
namespace {

namespace fs = std::filesystem;

std::string source_with(int outputs, bool is_wide, bool has_all_operations) {
  using namespace expression;
  Graph graph;
  std::vector<Expr> results;
  for (int i = 0; i < outputs; ++i) results.push_back(graph.variable(i) * graph.argument("a", 2));
  for (int op = static_cast<int>(Op::copy); has_all_operations && op < op_count; ++op) {
    const std::array operands{results[0], graph.argument("b", op), graph.constant(HUGE_VAL)};
    results[0] = graph.apply(static_cast<Op>(op), std::span(operands).first(arity(static_cast<Op>(op))));
  }
  return FormulaProgram(graph.function(results), outputs, is_wide, InstructionSet::baseline).cuda_source();
}

TEST(Nvrtc, CompilesEveryKindOfGeneratedKernel) {
  const auto expect_cubin = [](const std::string& formulas, const std::string& name, int capability) {
    const CompiledKernel kernel = compile({formulas, name, capability});
    EXPECT_THAT(kernel.image,
                testing::AllOf(testing::StartsWith("\177ELF"), testing::HasSubstr(kernel.symbol)))
        << name;
  };
  const std::string rules = "stencilsim::rules::";
  const auto tiles = [&](const std::string& rule, const std::string& equation, int variants) {
    return "advance_tiles<" + rules + rule + "<" + rules + equation + ">, " + std::to_string(variants) + ">";
  };
  expect_cubin(source_with(3, true, false), tiles("RkcStage", "VaryingEquation<double>", 3), 90);
  expect_cubin(source_with(1, true, false), tiles("RkcStage", "UniformEquation<float>", 1), 75);
  expect_cubin(source_with(3, false, false), tiles("NoisyStep", "VaryingEquation<float>", 1), 86);
  expect_cubin(source_with(1, false, true),
               "map_points<" + rules + "LocalPotential<float, " + rules + "MaterialFormulas<float>>>", 90);
  expect_cubin(source_with(1, true, true),
               "sum_rows<" + rules + "FreeEnergy<float, " + rules + "EnergyFormula>>", 90);
  expect_cubin(source_with(5, true, false), "sum_rows<" + rules + "CellDiffusion<double>>", 90);
}

TEST(Nvrtc, GivesPtxToAGpuThatItDoesNotKnow) {
  const KernelSource source{source_with(5, true, false), "sum_rows<stencilsim::rules::CellDiffusion<double>>",
                            990};
  EXPECT_THAT(compile(source).image, testing::HasSubstr(".target sm_"));
  EXPECT_NE(describe(source), describe({source.formulas, source.name, 90}));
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
