#include "kernels/cpu/host_device.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "kernels/core/host_limits.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim::cpu {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t line_pair = 128;

class HostTransfer final : public Transfer {
 public:
  explicit HostTransfer(std::size_t bytes) : bytes_(bytes) {}

  std::byte* device_data() override { return bytes_.data(); }
  void start() override {}
  std::span<const std::byte> wait() override { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

class HostDevice final : public Device {
 public:
  using Device::Device;

  [[nodiscard]] std::string name() const override {
    if (kind() == DeviceKind::reference) return "reference";
    constexpr std::array vectors{"baseline", "AVX2", "AVX-512"};
    return "cpu (" + std::to_string(options().threads) +
           (options().threads == 1 ? " thread, " : " threads, ") +
           vectors.at(static_cast<int>(options().widest_vectors)) + ")";
  }

  [[nodiscard]] std::unique_ptr<Device> open_another(const DeviceOptions& wanted) const override {
    return open_host(kind(), wanted);
  }

  void upload(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }

  std::unique_ptr<Transfer> make_transfer(std::size_t bytes) override {
    return std::make_unique<HostTransfer>(bytes);
  }

 private:
  [[nodiscard]] double free_in_hardware() const override { return free_host_bytes(); }

  void* obtain(std::size_t bytes, Memory /*memory*/) override {
    // A tile visits many rows, each on another small page.
    const std::size_t alignment = bytes >= huge_page / 2 ? huge_page : line_pair;
    const std::size_t size = round_up(bytes, alignment);
    auto* memory = static_cast<std::byte*>(std::aligned_alloc(alignment, size));
    if (memory == nullptr)
      throw OutOfMemory("out of memory while allocating " + std::to_string(bytes) + " bytes");
    if (alignment == huge_page) madvise(memory, size, MADV_HUGEPAGE);
    parallel_for(options().threads, static_cast<int>(ceil_div(size, huge_page)), [&](int page) {
      std::memset(memory + page * huge_page, 0, std::min(huge_page, size - page * huge_page));
    });
    return memory;
  }
  void give_back(void* address, Memory /*memory*/) noexcept override { std::free(address); }
};

}  // namespace

std::unique_ptr<Device> open_host(DeviceKind kind, DeviceOptions options) {
  options.widest_vectors = std::min(options.widest_vectors, best_instruction_set());
  if (kind == DeviceKind::reference) options.threads = 1;
  return std::make_unique<HostDevice>(kind, options);
}

}  // namespace stencilsim::cpu
