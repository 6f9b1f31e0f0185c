#include "tests/support/devices.hpp"

#include <array>

#include "kernels/dispatch.hpp"

namespace stencilsim {

void PrintTo(DeviceKind kind, std::ostream* out) {
  *out << std::array{"reference", "cpu", "cuda"}.at(static_cast<int>(kind));
}

void OnDevice::SetUp() {
  try {
    open_device(GetParam());
  } catch (const DeviceError& missing) {
    GTEST_SKIP() << missing.what();
  }
}

std::unique_ptr<Device> OnDevice::open(const DeviceOptions& options) {
  return open_device(GetParam(), options);
}

}  // namespace stencilsim
