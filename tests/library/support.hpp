#pragma once

#include <gmock/gmock.h>
#include <stencilsim/stencil.hpp>

#include "kernels/core/philox.hpp"
#include "tests/support/devices.hpp"

#define INSTANTIATE_ON_ALL_DEVICES(suite)                                                             \
  INSTANTIATE_TEST_SUITE_P(, suite,                                                                   \
                           testing::Values(DeviceKind::reference, DeviceKind::cpu, DeviceKind::cuda), \
                           testing::PrintToStringParamName())

namespace stencilsim {

template <class Real>
Array<Real> noise_on(const Grid& grid, int seed) {
  Array<Real> array(grid);
  const int height = grid.extent().height;
  array.fill([&](int x, int y, int z) { return uniform_noise(seed, x, z * height + y) - 0.5; });
  return array;
}

/// Random weights, whose magnitudes add up to about 1.
inline Weights random_weights(Margin reach) {
  const Region region = Region{0, 0, 1, 1}.grown(reach);
  const int count = region.width * region.height * (reach.below + 1 + reach.above);
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = (2.5 * uniform_noise(7, i, 0) - 0.5) / count;
  return {reach, values};
}

/// Each kind of side, and each beside and opposite the others.
inline const std::vector<Sides> many_sides{
    {},
    Sides::all(Side::mirrored()),
    Sides::all(Side::untouched()),
    {Side::fixed(1), Side::fixed(2), Side::fixed(3), Side::fixed(4), Side::fixed(5), Side::fixed(6)},
    {Side::mirrored(), Side::fixed(-1), Side::periodic(), Side::periodic(), Side::untouched(),
     Side::fixed(2)},
    {Side::periodic(), Side::periodic(), Side::untouched(), Side::mirrored(), Side::fixed(3),
     Side::mirrored()},
    {Side::mirrored(), Side::untouched(), Side::fixed(2), Side::untouched(), Side::periodic(),
     Side::periodic()},
    {.below = Side::mirrored(), .above = Side::untouched()}};

}  // namespace stencilsim
