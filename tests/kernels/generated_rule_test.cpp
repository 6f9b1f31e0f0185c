// Rules that are generated at run time, on the tuned engines against the reference.
#include <gmock/gmock.h>

#include <deque>

#include "kernels/core/field_rows.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/generated/generated_engine.hpp"
#include "kernels/generated/gpu_rule.hpp"
#include "tests/kernels/random_rule.hpp"
#include "tests/support/devices.hpp"

namespace stencilsim::generated {
namespace {

/// All stored fields after some steps.
template <class Real>
std::vector<Real> results_on(Device& device, const RuleProgram& program, int states, Extent extent,
                             int planes) {
  const int plane = program.is_for_volumes ? extent.height : 1;
  extent.height *= planes;
  const Region walls{-3, 5, 21, 9};
  FeatureMap features(extent);
  features.mark(walls, at_walls);
  const Grid grid(device, features, 0, {Slab::part_of(extent.height, 0, 1, 0, plane)});
  std::deque<Field<Real>> fields;
  const auto add = [&](FieldSpec spec, const auto& value) {
    fields.emplace_back(grid, spec).fill(value);
    return &fields.back();
  };
  std::vector<const Field<Real>*> fixed;
  for (const RuleProgram::FixedField& one : program.fixed_fields) {
    fixed.push_back(add(program.fields[one.field], [&](int x, int y) {
      const bool is_wall = walls.contains(x, y);
      double value = 0;
      one.definition.at(
          std::array{uniform_noise(1, x, y), is_wall ? (x + y) % 4 : 0.0, is_wall ? 0.5 : 1}.data(), &value);
      return value;
    }));
  }
  std::vector<FieldBinding<Real>> bindings;
  for (int f = 0; f < states + 2; ++f) {
    Field<Real>* const values = add({}, [&](int x, int y) { return uniform_noise(2 + f, x, y); });
    bindings.push_back(f == states ? FieldBinding<Real>{values}
                                   : FieldBinding<Real>{values, values, &fields.emplace_back(grid)});
  }
  GeneratedEngine<Real> engine(grid, program, fixed, Fault::last_step, 5);
  for (const int steps : {1, 9}) {
    engine.advance(
        bindings, steps,
        [&](int step, std::span<double> numbers) {
          std::ranges::copy(std::array{0.1 * step, 0.1 * steps}, numbers.begin());
        },
        steps);
  }
  std::vector<Real> all;
  for (const FieldBinding<Real>& binding : bindings)
    std::ranges::copy(FieldRows(grid, *binding.from).download(0, {0, extent.height}),
                      std::back_inserter(all));
  return all;
}

class GeneratedRules : public OnDevice {
 protected:
  template <class Real>
  static void expect_reference_bits(RandomRule::Kind kind, unsigned seed, Extent extent, int planes = 1) {
    const RandomRule rule(kind, seed);
    const std::vector wanted =
        results_on<Real>(*open_device(DeviceKind::reference), rule.program, kind.states, extent, planes);
    ASSERT_TRUE(std::ranges::all_of(wanted, [](Real value) { return std::isfinite(value); }));
    for (const DeviceOptions& options :
         {DeviceOptions{.threads = 2},
          {.widest_vectors = InstructionSet::baseline, .tiling = {.depth = 2}},
          {.widest_vectors = InstructionSet::avx2, .tiling = {.depth = 1, .rounds = Tiling::Rounds::apart}}})
      EXPECT_TRUE(results_on<Real>(*open(options), rule.program, kind.states, extent, planes) == wanted)
          << seed << ' ' << options.tiling.depth;
  }
};
INSTANTIATE_ON_TUNED_DEVICES(GeneratedRules);

TEST_P(GeneratedRules, HaveTheReferencesBits) {
  expect_reference_bits<double>({1, 8}, 1, {3, 2});
  expect_reference_bits<double>({2, 8}, 2, {341, 53});
  expect_reference_bits<float>({3, 4}, 3, {77, 130});
  expect_reference_bits<float>({2, 4, true}, 4, {40, 45});
}

TEST_P(GeneratedRules, WithMoreRowsThanAPassCanReadHaveThemToo) {
  expect_reference_bits<double>({16, 8}, 5, {45, 37});
}

TEST_P(GeneratedRules, InVolumesHaveThemToo) {
  expect_reference_bits<double>({1, 8, false, true}, 6, {3, 2}, 1);
  expect_reference_bits<double>({2, 8, false, true}, 7, {270, 7}, 5);
  expect_reference_bits<double>({1, 8, false, true}, 8, {67, 75}, 9);
  expect_reference_bits<float>({3, 4, false, true}, 9, {36, 1}, 41);
  expect_reference_bits<float>({2, 4, true, true}, 10, {19, 13}, 11);
  expect_reference_bits<double>({32, 8, false, true}, 11, {9, 18}, 4);
}

TEST(GeneratedRule, OfDiffusionTakesOnePassAndACopy) {
  const auto program_for = [](double diffusivity) {
    StencilGraph stencil;
    const Expr u = stencil.field(0);
    const Expr sum = stencil.shifted(u, -1, 0) + stencil.shifted(u, 0, 1) +
                     stencil.fixed(0, std::nullopt) * stencil.fixed(1, std::nullopt);
    return RuleProgram(stencil, {{Role::state, Role::constant},
                                 {{0, u + stencil.graph().argument("D", diffusivity) * sum}},
                                 8,
                                 true});
  };
  const RuleProgram program = program_for(0.1);
  EXPECT_EQ(program.passes.size(), 2);
  EXPECT_EQ(program.fixed_fields.size(), 1);
  EXPECT_FALSE(program.fields[1].loaded());
  EXPECT_THAT(program.reach, testing::FieldsAre(1, 0, 0, 1, 0, 0));
  EXPECT_EQ(GpuRule(program, 1e5).source, GpuRule(program_for(0.2), 1e5).source);
}

TEST(GeneratedRule, ThatReachesTooFarIsRefused) {
  StencilGraph stencil;
  Expr value = stencil.field(0);
  for (int i = 0; i <= widest_reach; ++i) value = stencil.shifted(2 * value, 1, 0);
  EXPECT_THROW(RuleProgram(stencil, {{Role::state}, {{0, value}}, 8, true}), expression::TooLarge);
}

}  // namespace
}  // namespace stencilsim::generated
