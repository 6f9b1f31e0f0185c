// Where fields live and kernels run.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/core/team.hpp"
#include "kernels/core/tiling.hpp"

namespace stencilsim {

#ifdef STENCILSIM_WITH_CUDA
inline constexpr bool built_with_cuda = true;
#else
inline constexpr bool built_with_cuda = false;
#endif

/// The machine cannot do what was asked: no GPU, too little memory, a failed call.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;

  static OutOfMemory of(std::string_view what, std::string_view memory, double needed, double available);
};

enum class DeviceKind : std::uint8_t { reference, cpu, cuda };
enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

enum class Memory : std::uint8_t {
  device,
  host,  ///< for a GPU it is pinned, and kernels reach it over the bus
};

/// No option changes a result.
struct DeviceOptions {
  int threads = 1;
  InstructionSet widest_vectors = InstructionSet::avx512;
  /// How many runs use the hardware at once, each through a device of its own.
  int sharers = 1;
  /// A tiling that every engine is to follow.
  Tiling tiling = {};
  std::vector<TunedTiling> tuned = {};
  /// A grid that needs more bytes than this is streamed. With a cap, the CPU's devices stream as a GPU does.
  double memory_cap = HUGE_VAL;
  /// The ranks that share grids. It has to outlive the device.
  Team* team = nullptr;

  [[nodiscard]] Team& ranks() const { return team != nullptr ? *team : Team::alone(); }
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
  /// A name that devices share if they are tuned alike.
  [[nodiscard]] virtual std::string hardware() const { return name(); }
  /// The options' tiling if it asks for anything, and otherwise a tuned one.
  [[nodiscard]] Tiling tiling_for(std::string_view rule, int value_bytes, std::int64_t cells) const;

  [[nodiscard]] Team& team() const { return options_.ranks(); }
  /// Opens the same hardware again, with its own stream of work.
  [[nodiscard]] virtual std::unique_ptr<Device> open_another(const DeviceOptions& options) const = 0;

  /// The free memory, within the cap.
  [[nodiscard]] double free_bytes() const;
  /// Lowers the cap to this much more than is in use; infinity restores it.
  void ration(double bytes);
  /// The memory is zeroed, and aligned for any vector. What the cap has no room for lies in the host's
  /// memory.
  [[nodiscard]] void* allocate(std::size_t bytes, Memory memory = Memory::device);
  void release(void* address) noexcept;
  /// Copies from ordinary memory, which may be reused at once.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  /// Copies to ordinary memory, once all earlier work is done.
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  /// Copies between any two allocations.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<Transfer> make_transfer(std::size_t bytes) = 0;
  /// Waits for all earlier work.
  virtual void wait() {}
  // See ProfiledRange.
  virtual void begin_range(const char* /*name*/) {}
  virtual void end_range() {}

  /// Throws unless there is room for `on_device` bytes here and `on_host` more in main memory.
  void require_memory(std::string_view what, double on_device, double on_host) const;
  /// Whether fields of this size leave no room for their engine.
  [[nodiscard]] bool must_stream(double bytes) const;
  /// Where a grid's fields are to lie. Throws if they fit nowhere, beside `on_host` more in main memory.
  Memory place_fields(std::string_view what, double bytes, double on_host = 0) const;

 private:
  struct Allocation {
    /// The bytes that count toward the cap.
    double counted;
    Memory memory;
  };

  [[nodiscard]] virtual double free_in_hardware() const = 0;
  [[nodiscard]] virtual void* obtain(std::size_t bytes, Memory memory) = 0;
  virtual void give_back(void* address, Memory memory) noexcept = 0;

  [[nodiscard]] bool has_own_memory() const {
    return kind_ == DeviceKind::cuda || std::isfinite(options_.memory_cap);
  }

  DeviceKind kind_;
  DeviceOptions options_;
  double limit_ = options_.memory_cap;
  double used_ = 0;
  std::map<void*, Allocation> allocations_;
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
