#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <ostream>

#include "kernels/core/device.hpp"

namespace stencilsim {

void PrintTo(DeviceKind kind, std::ostream* out);

/// Runs a test on the kind of device that is its parameter. Without a GPU, the cuda ones are skipped.
class OnDevice : public testing::TestWithParam<DeviceKind> {
 protected:
  void SetUp() override;

  [[nodiscard]] static std::unique_ptr<Device> open(const DeviceOptions& options = {.threads = 2});
};

#define INSTANTIATE_ON_TUNED_DEVICES(suite)                                             \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(DeviceKind::cpu, DeviceKind::cuda), \
                           testing::PrintToStringParamName())

}  // namespace stencilsim
