// Where fields live and kernels run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/core/tiling.hpp"

namespace stencilsim {

/// The machine cannot do what was asked: no GPU, too little memory, a failed call.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

enum class DeviceKind : std::uint8_t { reference, cpu, cuda };
enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

/// None of these changes a result.
struct DeviceOptions {
  int threads = 1;
  InstructionSet widest_vectors = InstructionSet::avx512;
  /// How many runs use the hardware at once, each through a device of its own.
  int sharers = 1;
  /// For all engines.
  Tiling tiling = {};
  std::vector<TunedTiling> tuned = {};
};

/// A buffer that kernels fill and another thread reads, while the device works on.
class Transfer {
 public:
  virtual ~Transfer() = default;
  [[nodiscard]] virtual std::byte* device_data() = 0;
  /// Starts the copy to the host, behind the work given to the device so far.
  virtual void start() = 0;
  /// Waits for that copy. Any thread may call it.
  virtual std::span<const std::byte> wait() = 0;
};

/// Work runs in the order given, and may still be running when a call returns.
class Device {
 public:
  Device(DeviceKind kind, DeviceOptions options) : kind_(kind), options_(std::move(options)) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] DeviceKind kind() const { return kind_; }
  [[nodiscard]] const DeviceOptions& options() const { return options_; }
  [[nodiscard]] virtual std::string name() const = 0;
  /// The same for devices that are tuned alike.
  [[nodiscard]] virtual std::string hardware() const { return name(); }
  /// That of the options if it asks for anything, and else a tuned one.
  [[nodiscard]] Tiling tiling_for(std::string_view rule, int value_bytes, std::int64_t cells) const;

  [[nodiscard]] virtual double free_bytes() const = 0;
  /// Zeroed, and aligned for any vector.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// `from` may be reused at once.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  /// Waits for all earlier work.
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<Transfer> make_transfer(std::size_t bytes) = 0;
  /// For all earlier work.
  virtual void wait() {}
  // See ProfiledRange.
  virtual void begin_range(const char* /*name*/) {}
  virtual void end_range() {}

  /// Throws unless there is room for `on_device` bytes here and `on_host` more in main memory.
  void require_memory(std::string_view what, double on_device, double on_host) const;

 private:
  DeviceKind kind_;
  DeviceOptions options_;
};

/// Names the work of its lifetime on a profiler's timeline (NVTX).
class ProfiledRange {
 public:
  ProfiledRange(Device& device, const char* name) : device_(device) { device.begin_range(name); }
  ProfiledRange(const ProfiledRange&) = delete;
  ProfiledRange& operator=(const ProfiledRange&) = delete;
  ~ProfiledRange() { device_.end_range(); }

 private:
  Device& device_;
};

}  // namespace stencilsim
