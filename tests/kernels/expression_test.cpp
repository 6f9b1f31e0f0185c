// The expression graph, its derivatives and its optimiser, and the CPU's back end.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "kernels/expression/angles.hpp"
#include "kernels/expression/derivative.hpp"
#include "kernels/expression/formula_program.hpp"
#include "kernels/expression/optimiser.hpp"

namespace stencilsim::expression {
namespace {

double value_of(const Function& function, double x, double y = 0) {
  double value = 0;
  function.at(std::array{x, y}.data(), &value);
  return value;
}

double value_of(Expr f, double x, double y = 0) { return value_of(f.graph().function({f}), x, y); }

Expr apply_to_first(Op op, const std::array<Expr, 3>& operands) {
  return operands[0].graph().apply(op, std::span(operands).first(arity(op)));
}

std::vector<Op> all_operations() {
  std::vector<Op> all;
  for (int op = static_cast<int>(Op::copy); op < op_count; ++op) all.push_back(static_cast<Op>(op));
  return all;
}

template <class Real>
double worst_ulps(Real (*own)(Real), long double (*exact)(long double), const std::vector<double>& points) {
  double worst = 0;
  for (const double point : points) {
    const auto x = static_cast<Real>(point);
    const auto rounded = static_cast<Real>(exact(x));
    if (!std::isnormal(rounded)) continue;
    const Real ulp = std::abs(rounded - std::nextafter(rounded, Real{0}));
    worst = std::max(worst, static_cast<double>(std::abs(own(x) - exact(x)) / ulp));
  }
  return worst;
}

template <class Real>
void expect_accurate_functions() {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> points;
  for (int i = 0; i < 20000; ++i) {
    points.insert(points.end(), {std::exp(740 * uniform(random)), 1 + 0.6 * uniform(random),
                                 750 * uniform(random), 3 * uniform(random), std::pow(uniform(random), 9)});
  }
  EXPECT_LT(worst_ulps<Real>([](Real x) { return logarithm(x); }, logl, points), 1.5);
  EXPECT_LT(worst_ulps<Real>([](Real x) { return exponential(x); }, expl, points), 1.5);
  EXPECT_LT(worst_ulps<Real>([](Real x) { return hyperbolic_tangent(x); }, tanhl, points), 4);
  EXPECT_LT(worst_ulps<Real>([](Real x) { return hypotenuse(x, x / 2); },
                             [](long double x) { return hypotl(x, x / 2); }, points),
            2);

  constexpr Real infinity = std::numeric_limits<Real>::infinity();
  EXPECT_THAT((std::array{logarithm<Real>(1), logarithm<Real>(0), logarithm(infinity),
                          logarithm<Real>(8) / logarithm<Real>(2)}),
              testing::ElementsAre(0, -infinity, infinity, 3));
  EXPECT_THAT((std::array{exponential<Real>(0), exponential(-infinity), exponential<Real>(2000),
                          hyperbolic_tangent(-infinity), hypotenuse<Real>(3, 4), hypotenuse<Real>(0, 0),
                          hypotenuse<Real>(1, infinity)}),
              testing::ElementsAre(1, 0, infinity, -1, 5, 0, infinity));
  EXPECT_THAT((std::array{logarithm<Real>(-1), logarithm(-infinity), logarithm<Real>(NAN),
                          logarithm<Real>(-NAN), exponential<Real>(NAN), hyperbolic_tangent<Real>(NAN)}),
              testing::Each(testing::IsNan()));
}

TEST(ElementaryFunctions, AreAccurateToTheLastBits) {
  expect_accurate_functions<float>();
  expect_accurate_functions<double>();
}

TEST(Graph, SharesSubexpressionsAndFoldsConstants) {
  Graph graph;
  const Expr x = graph.variable(0);
  const auto wave = [&] { return apply(Op::sin, x * (graph.constant(2) + graph.constant(3))); };
  // x, 5, their product, its sine and the sum.
  EXPECT_EQ(graph.function({wave() + wave()}).nodes.size(), 5U);
  EXPECT_TRUE(apply(Op::logical_and, x, graph.constant(0)).is_constant(0));
  EXPECT_TRUE(std::isnan(value_of(graph.constant(0) * x, NAN)));
}

TEST(Derivative, OfEveryOperationMatchesDifferences) {
  for (const Op op : all_operations()) {
    Graph graph;
    const Expr x = graph.variable(0);
    const Expr y = graph.variable(1);
    const Expr a = graph.constant(0.3) + graph.constant(0.1) * x * x * y;
    const Expr b = graph.constant(op == Op::within ? 0.2 : 0.9) - graph.constant(0.2) * x * x * x;
    const Expr f = apply_to_first(op, {a, b, x * y + x});
    constexpr double h = 1e-4;
    const auto at = [&](double dx, double dy) { return value_of(f, 0.7 + dx, 1.1 + dy); };
    SCOPED_TRACE(static_cast<int>(op));
    EXPECT_NEAR(value_of(derivative(f, x), 0.7, 1.1), (at(h, 0) - at(-h, 0)) / (2 * h), 1e-6);
    EXPECT_NEAR(value_of(derivative(f, y), 0.7, 1.1), (at(0, h) - at(0, -h)) / (2 * h), 1e-6);
    EXPECT_NEAR(value_of(derivative(derivative(f, x), x), 0.7, 1.1),
                (at(h, 0) - 2 * at(0, 0) + at(-h, 0)) / (h * h), 1e-5);
  }
}

TEST(Derivative, IsFiniteWhereOnlyAnUnusedPartialIsNot) {
  Graph graph;
  const Expr x = graph.variable(0);
  const auto curvature_at = [&](Expr f, double at) { return value_of(derivative(derivative(f, x), x), at); };
  const auto power = [&](Expr base, double exponent) {
    return apply(Op::power, base, graph.argument("n", exponent));
  };
  EXPECT_EQ(curvature_at(power(-x, 3) + power(x, 2) + power(x, 1) + power(x, 0), 0), 2);
  const Expr ramp = apply(Op::max, x, graph.constant(0));
  EXPECT_EQ(curvature_at(power(ramp, 1.5) + apply(Op::sqrt, ramp), -1), 0);
}

/// A function of many random operations, each on earlier results.
Function random_function(std::mt19937& random, const std::vector<Op>& operations, int size = 25) {
  Graph graph;
  std::vector pool{graph.variable(0), graph.variable(1),   graph.constant(1),      graph.constant(-2),
                   graph.constant(0), graph.constant(0.5), graph.argument("a", 3), graph.argument("b", 0.7)};
  const auto pick = [&] { return pool[random() % 3 == 0 ? random() % 2 : random() % pool.size()]; };
  for (int i = 0; i < size; ++i) {
    const Op op = operations[random() % operations.size()];
    if (op == Op::has_flag) {
      const Expr flags = apply(Op::min, apply(Op::floor, apply(Op::abs, pick())), graph.constant(7));
      pool.push_back(apply(op, flags, graph.constant(2)));
    } else {
      pool.push_back(apply_to_first(op, {pick(), pick(), pick()}));
    }
  }
  return graph.function({pool[pool.size() - 1], pool[pool.size() - 2], pool[pool.size() - 3], pick()});
}

template <class Real>
void expect_rows_like_points(InstructionSet vectors) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const Function function = random_function(random, all_operations());
    const int count = 1 + static_cast<int>(random() % stretch_length);
    std::vector<Real> rows(6 * stretch_length);
    for (Real& value : rows) value = static_cast<Real>(static_cast<int>(random() % 41) - 20) / 8;
    const std::vector given = rows;
    RowProgram<Real>(function, 2, vectors).run(rows.data(), count);
    for (int i = 0; i < count; ++i) {
      std::array<Real, 4> out{};
      function.at(std::array{given[i], given[stretch_length + i]}.data(), out.data());
      for (int k = 0; k < 4; ++k) {
        const Real in_row = rows[(2 + k) * stretch_length + i];
        ASSERT_TRUE(in_row == out[k] || (std::isnan(in_row) && std::isnan(out[k]))) << trial;
      }
    }
  }
}

TEST(RowProgram, HasTheBitsOfPointsWithEveryInstructionSet) {
  for (const InstructionSet vectors :
       {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    expect_rows_like_points<float>(std::min(vectors, cpu::best_instruction_set()));
    expect_rows_like_points<double>(std::min(vectors, cpu::best_instruction_set()));
  }
}

/// Two of the outputs take the places of the variables.
template <class Real>
void expect_fused_rows_like_points(const Function& function, InstructionSet vectors, std::mt19937& random) {
  constexpr int length = 48;
  const std::array<Real, 6> awkward{0, -Real{0}, NAN, INFINITY, -INFINITY, 1};
  std::vector<Real> rows((function.outputs.size() + 1) * stretch_length);
  for (Real& value : rows)
    value = random() % 8 == 0 ? awkward[random() % awkward.size()]
                              : static_cast<Real>(static_cast<int>(random() % 41) - 20) / 8;
  std::vector<RowPlace> outputs;
  for (int k = 0; k < std::ssize(function.outputs); ++k) outputs.push_back({k % 4, k * stretch_length + 1});
  const std::vector given = rows;
  const RowProgram<Real> program(function, std::array{outputs[1], outputs[0]}, outputs, vectors);
  RowBanks<Real> banks = program.own_banks();
  std::fill_n(banks.begin(), 4, rows.data());
  program.run(banks, length);
  for (int i = 0; i <= length; ++i) {
    std::vector<Real> out(outputs.size());
    function.at(std::array{given[outputs[1].offset + i], given[outputs[0].offset + i]}.data(), out.data());
    for (std::size_t k = 0; k < out.size(); ++k) {
      const Real found = rows[outputs[k].offset + i];
      const Real wanted = i < length ? out[k] : given[outputs[k].offset + i];
      ASSERT_TRUE(tag_in(found) == tag_in(wanted) || (std::isnan(found) && std::isnan(wanted)))
          << found << " for " << wanted;
    }
  }
}

TEST(RowProgram, HasTheBitsOfPointsAsMachineCodeToo) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial) {
    Function function =
        trial % 2 == 0
            ? random_function(random, all_operations())
            : random_function(random, {Op::add, Op::multiply, Op::multiply_add, Op::min, Op::choose}, 300);
    // With many outputs, the registers run out.
    for (int id = 0; trial % 4 == 1 && id < std::ssize(function.nodes); ++id) function.outputs.push_back(id);
    for (const InstructionSet vectors :
         {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
      SCOPED_TRACE(trial);
      expect_fused_rows_like_points<float>(function, std::min(vectors, cpu::best_instruction_set()), random);
      expect_fused_rows_like_points<double>(function, std::min(vectors, cpu::best_instruction_set()), random);
    }
  }
}

TEST(Gradient, IsTheDerivativeByEachVariable) {
  for (const Op op : all_operations()) {
    Graph graph;
    const Expr x = graph.variable(0);
    const Expr y = graph.variable(1);
    const Expr f = y * apply_to_first(op, {0.1 * x * x * y + 0.3,
                                           (op == Op::within ? 0.2 : 0.9) - 0.2 * x * y, x * y + x});
    const std::map<int, Expr> found = gradient(f, x, [](int) { return true; });
    for (const int variable : {0, 1}) {
      EXPECT_NEAR(found.contains(variable) ? value_of(found.at(variable), 0.7, 1.1) : 0,
                  0.7 * value_of(derivative(f, graph.variable(variable)), 0.7, 1.1), 1e-13)
          << static_cast<int>(op);
    }
  }
}

TEST(Gradient, IsFiniteAtTheTipOfAConeAndInABranchThatIsNotTaken) {
  Graph graph;
  const Expr x = graph.variable(0);
  const Expr y = graph.variable(1);
  const Expr squares = x * x + y * y;
  const Expr f = apply(Op::sqrt, squares) + apply(Op::hypot, x, y) +
                 apply(Op::power, squares, graph.constant(0.5)) + apply(Op::atan2, y, x) +
                 choose(x + y, apply(Op::log, x + y), 3 * x);
  EXPECT_EQ(value_of(gradient(f, graph.constant(1), [](int) { return true; }).at(0), 0, 0), 3);
}

TEST(Angles, OfAnAnisotropyNeedNoLibrary) {
  for (const double multiple : {1, -2, 3, 4, 6}) {
    Graph graph;
    const Expr angle = graph.argument("m", multiple) *
                       (apply(Op::atan2, graph.variable(1), graph.variable(0)) - graph.argument("turn", 0.4));
    const Expr f = apply(Op::cos, angle) + 2 * apply(Op::sin, 1 - angle);
    const Function rewritten = graph.function(without_angles({f}));
    EXPECT_TRUE(std::ranges::none_of(
        rewritten.nodes, [](const Node& node) { return !node.is_uniform && calls_library(node.op); }));
    for (const auto [x, y] : {std::array{0.3, -1.7}, {-2e-90, 1e-90}, {-1.0, 0.0}, {0.0, 0.0}, {-0.0, -0.0}})
      EXPECT_NEAR(value_of(rewritten, x, y), value_of(f, x, y), 1e-14) << multiple;
  }
}

TEST(Optimiser, KeepsTheValuesOfRandomFunctions) {
  std::mt19937 random(3);
  int compared = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Function function = random_function(random, {Op::add, Op::subtract, Op::negate, Op::multiply,
                                                       Op::divide, Op::power, Op::chain, Op::tanh, Op::log});
    const std::array point{0.6180339, 1.3247179};
    std::vector<double> parts(function.nodes.size());
    Function all_parts{function.nodes, {}};
    for (int id = 0; id < std::ssize(parts); ++id) all_parts.outputs.push_back(id);
    all_parts.at(point.data(), parts.data());
    // Rounding decides the results of the others.
    if (!std::ranges::all_of(
            parts, [](double part) { return part == 0 || (std::abs(part) > 1e-3 && std::abs(part) < 1e3); }))
      continue;
    std::array<double, 4> out{};
    optimised(function).at(point.data(), out.data());
    for (int k = 0; k < 4; ++k) ASSERT_NEAR(out[k], parts[function.outputs[k]], 1e-8) << trial;
    ++compared;
  }
  EXPECT_GT(compared, 500);
}

Function slope_of_flory_huggins(double chi, double first_length, double second_length) {
  Graph graph;
  const Expr c = graph.variable(0);
  const Expr rest = graph.constant(1) - c;
  const Expr f = c * apply(Op::log, c) / graph.argument("N1", first_length) +
                 rest * apply(Op::log, rest) / graph.argument("N2", second_length) +
                 graph.argument("chi", chi) * c * rest;
  return optimised(graph.function({derivative(f, c)}));
}

TEST(Optimiser, LeavesFloryHugginsTwoLogarithmsAndNoDivision) {
  std::vector<Op> operations;
  for (const Node& node : slope_of_flory_huggins(3, 10, 20).nodes) {
    if (!node.is_uniform && node.op != Op::variable) operations.push_back(node.op);
  }
  EXPECT_THAT(operations, testing::UnorderedElementsAre(Op::subtract, Op::log, Op::log, Op::multiply_add,
                                                        Op::multiply_add, Op::multiply_add));
}

TEST(FormulaProgram, HasOneSourceForAllValuesOfItsArguments) {
  const auto source = [](const Function& function) {
    return FormulaProgram(function, 1, true, InstructionSet::baseline).cuda_source();
  };
  EXPECT_EQ(source(slope_of_flory_huggins(3, 10, 20)), source(slope_of_flory_huggins(0, 1, 1)));
  EXPECT_THAT(source(slope_of_flory_huggins(3, 10, 20)), testing::HasSubstr("arguments.wide[3]"));
}

}  // namespace
}  // namespace stencilsim::expression
