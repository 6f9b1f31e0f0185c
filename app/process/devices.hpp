// The options --device and --gpu-memory.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "kernels/core/device.hpp"
#include "solver/run/case.hpp"

namespace stencilsim::app {

struct DeviceChoice {
  /// Empty for --device auto.
  std::optional<DeviceKind> kind;
  /// The GPU's index. If it is empty, the local rank picks the GPU.
  std::optional<int> gpu = {};
  /// This rank's index among the ranks on this machine.
  int local_rank = 0;
  /// The number of ranks that use the same GPU, this one included.
  int sharers = 1;
  /// The most bytes of GPU memory that the run may use.
  double memory_cap = HUGE_VAL;
  /// Whether --device auto says why it falls back to the CPU.
  bool explains_cpu = true;
};

// Both parsers throw InputError.
void parse_device(const std::string& text, DeviceChoice& choice);
/// Reads a size such as 512MiB or 4 GB, in bytes.
double parse_gpu_memory(const std::string& text);

/// Fills in `sharers`. It compares the GPUs' UUIDs, since each rank may be shown other cards. All ranks call
/// it.
DeviceChoice with_sharers(DeviceChoice choice, Team& team);

/// Opens the chosen device. Only --device auto falls back to the CPU: it does so once, and then stays with
/// its choice.
class DeviceOpener {
 public:
  DeviceOpener(DeviceChoice choice, std::function<void(const std::string&)> note)
      : choice_(choice), note_(std::move(note)) {}

  /// After the first call, any thread may call it.
  std::unique_ptr<Device> open(DeviceOptions options);
  /// Like open(), but without the tilings that `bench --tune` has stored.
  std::unique_ptr<Device> open_untuned(const DeviceOptions& options);
  /// One device, which is opened when it is first asked for.
  std::function<Device&()> on_first_use(int threads, Team* team = nullptr);
  /// Likewise, but once its options are asked for, a GPU starts up on another thread. That takes half a
  /// second.
  DeviceSource with_head_start(int threads, Team* team);

 private:
  [[nodiscard]] std::unique_ptr<Device> open_kind(DeviceKind kind, DeviceOptions options);

  DeviceChoice choice_;
  std::function<void(const std::string&)> note_;
  bool has_opened_ = false;
  std::unique_ptr<Device> opened_;
  /// This rank's share of the GPU's memory, in bytes.
  std::optional<double> share_;
  std::optional<std::vector<TunedTiling>> tuned_;
  std::jthread starting_;
};

}  // namespace stencilsim::app
