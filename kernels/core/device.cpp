#include "kernels/core/device.hpp"

#include <iomanip>
#include <sstream>

#include "kernels/core/host_limits.hpp"

namespace stencilsim {
namespace {

void require(std::string_view what, std::string_view memory, double needed, double available) {
  if (needed <= available) return;
  constexpr double gibibyte = 1 << 30;
  std::ostringstream message;
  message << std::fixed << std::setprecision(2) << what << " needs " << needed / gibibyte << " GiB of "
          << memory << ", and " << available / gibibyte << " GiB are available";
  throw OutOfMemory(message.str());
}

}  // namespace

Tiling Device::tiling_for(std::string_view rule, int value_bytes, std::int64_t cells) const {
  // The tuned ones were measured with the hardware to themselves.
  if (options_.tiling != Tiling{} || options_.sharers > 1) return options_.tiling;
  for (const TunedTiling& entry : options_.tuned) {
    if (entry.serves(hardware(), rule, value_bytes, cells)) return entry.tiling;
  }
  return {};
}

void Device::require_memory(std::string_view what, double on_device, double on_host) const {
  if (kind_ == DeviceKind::cuda) {
    require(what, "GPU memory", on_device, free_bytes());
    require(what, "main memory", on_host, free_host_bytes());
  } else {
    require(what, "memory", on_device + on_host, free_bytes());
  }
}

}  // namespace stencilsim
