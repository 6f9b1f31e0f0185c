#include "tests/support/devices.hpp"

#include <array>

#include "kernels/dispatch.hpp"

namespace stencilsim {

void PrintTo(DeviceKind kind, std::ostream* out) {
  *out << std::array{"reference", "cpu", "cuda"}.at(static_cast<int>(kind));
}

void OnDevice::SetUp() {
  // A GPU that is there and fails to open fails the test.
  if (GetParam() == DeviceKind::cuda && count_gpus() == 0) GTEST_SKIP() << "needs a GPU";
}

std::unique_ptr<Device> OnDevice::open(const DeviceOptions& options) {
  return open_device(GetParam(), options);
}

}  // namespace stencilsim
