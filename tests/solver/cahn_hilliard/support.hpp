#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/support/case_runner.hpp"

namespace stencilsim {

using std::numbers::pi;
using testing::HasSubstr;
using testing::IsEmpty;

/// Unequal spacings and mixed sides, on a grid that fits no tile.
inline const std::string uneven_mixture = R"(model: cahn-hilliard
grid: {cells: [45, 38], spacing: [1, 0.8]}
boundary: {x: no-flux, y: periodic}
kappa: 1
initial: {value: 0.3, noise: 0.2}
monitors: [{type: energy, count: 21}]
snapshots: {count: 2, fields: [c, mu]}
time: {end: 50}
)";

inline Overrides operator+(Overrides first, const Overrides& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Without the cells outside the domain.
inline Column inside(Column values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

inline double mean_of(const Column& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

inline double five_point_k2(double k, double spacing) {
  return std::pow(2 * std::sin(k * spacing / 2) / spacing, 2);
}

inline void expect_conserved_and_falling(const Results& results) {
  const Table table = results.table("energy");
  const Column& mass = table.at("mass");
  EXPECT_LT(largest_difference(mass, Column(mass.size(), mass.front())), 1e-9);
  EXPECT_TRUE(std::ranges::is_sorted(table.at("free_energy"), std::greater()));
}

}  // namespace stencilsim
