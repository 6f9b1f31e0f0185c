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
  array.fill([&](int x, int y) { return uniform_noise(seed, x, y) - 0.5; });
  return array;
}

/// Random weights, whose magnitudes add up to about 1.
inline Weights random_weights(Margin reach) {
  const Region region = Region{0, 0, 1, 1}.grown(reach);
  std::vector<double> values(static_cast<std::size_t>(region.width) * region.height);
  for (int i = 0; i < std::ssize(values); ++i)
    values[i] = (2.5 * uniform_noise(7, i, 0) - 0.5) / (region.width * region.height);
  return {reach, values};
}

/// Each kind of side, and each beside and opposite the others.
inline const std::vector<Sides> many_sides{
    {},
    Sides::all(Side::mirrored()),
    Sides::all(Side::untouched()),
    {Side::fixed(1), Side::fixed(2), Side::fixed(3), Side::fixed(4)},
    {Side::mirrored(), Side::fixed(-1), Side::periodic(), Side::periodic()},
    {Side::periodic(), Side::periodic(), Side::untouched(), Side::mirrored()},
    {Side::mirrored(), Side::untouched(), Side::fixed(2), Side::untouched()}};

}  // namespace stencilsim
