#include "kernels/core/device.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "kernels/core/host_limits.hpp"

namespace stencilsim {
namespace {

void require(std::string_view what, std::string_view memory, double needed, double available) {
  if (needed > available) throw OutOfMemory::of(what, memory, needed, available);
}

std::string in_binary_units(double bytes) {
  const char* unit = "KiB";
  bytes /= 1024;
  for (const char* next : {"MiB", "GiB"}) {
    if (bytes < 1024) break;
    bytes /= 1024;
    unit = next;
  }
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << bytes << ' ' << unit;
  return text.str();
}

}  // namespace

OutOfMemory OutOfMemory::of(std::string_view what, std::string_view memory, double needed, double available) {
  std::ostringstream message;
  message << what << " needs " << in_binary_units(needed) << " of " << memory << ", and "
          << in_binary_units(available) << " are available";
  return OutOfMemory{message.str()};
}

Tiling Device::tiling_for(std::string_view rule, int value_bytes, std::int64_t cells) const {
  // The tuned ones were measured with the hardware to themselves.
  if (options_.tiling != Tiling{} || options_.sharers > 1) return options_.tiling;
  for (const TunedTiling& entry : options_.tuned) {
    if (entry.serves(hardware(), rule, value_bytes, cells)) return entry.tiling;
  }
  return {};
}

double Device::free_bytes() const { return std::clamp(limit_ - used_, 0.0, free_in_hardware()); }

void Device::ration(double bytes) { limit_ = std::min(options_.memory_cap, used_ + bytes); }

void* Device::allocate(std::size_t bytes, Memory memory) {
  if (used_ + static_cast<double>(bytes) > limit_) memory = Memory::host;
  void* const address = obtain(bytes, memory);
  const double counted = memory == Memory::device ? static_cast<double>(bytes) : 0;
  allocations_[address] = {counted, memory};
  used_ += counted;
  return address;
}

void Device::release(void* address) noexcept {
  const Allocation allocation = allocations_.extract(address).mapped();
  used_ -= allocation.counted;
  give_back(address, allocation.memory);
}

void Device::require_memory(std::string_view what, double on_device, double on_host) const {
  const double ranks = team().on_this_machine();
  if (has_own_memory()) {
    require(what, "GPU memory", on_device, free_bytes());
    require(what, "main memory", ranks * on_host, free_host_bytes());
  } else {
    require(what, "memory", ranks * (on_device + on_host), free_bytes());
  }
}

bool Device::must_stream(double bytes) const {
  constexpr double most_for_tables = 256 << 20;
  return has_own_memory() && bytes + std::min(bytes / 16, most_for_tables) > free_bytes();
}

Memory Device::place_fields(std::string_view what, double bytes, double on_host) const {
  if (!must_stream(bytes)) {
    require_memory(what, bytes, on_host);
    return Memory::device;
  }
  require(what, "main memory, from which it would be streamed through the GPU",
          team().on_this_machine() * (bytes + on_host), free_host_bytes());
  return Memory::host;
}

}  // namespace stencilsim
