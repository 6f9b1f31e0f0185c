// The options --device and --gpu-memory.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kernels/core/device.hpp"

namespace stencilsim::app {

struct DeviceChoice {
  /// Empty for auto.
  std::optional<DeviceKind> kind;
  /// Empty for the one that goes with the local rank.
  std::optional<int> gpu = {};
  /// Among the ranks on this machine.
  int local_rank = 0;
  /// The ranks that use the same GPU, with this one.
  int sharers = 1;
  /// Of a GPU's memory.
  double memory_cap = HUGE_VAL;
};

// Each throws InputError.
void parse_device(const std::string& text, DeviceChoice& choice);
/// In bytes, from such as 512MiB or 4 GB.
double parse_gpu_memory(const std::string& text);

/// Counts them by their GPUs' UUIDs, since each rank may be shown other cards. All ranks call it.
DeviceChoice with_sharers(DeviceChoice choice, Team& team);

/// Only auto falls back to the CPU. It says why, once, and then stays with its choice.
class DeviceOpener {
 public:
  DeviceOpener(DeviceChoice choice, std::function<void(const std::string&)> note)
      : choice_(choice), note_(std::move(note)) {}

  /// After the first call, any thread may call it.
  std::unique_ptr<Device> open(DeviceOptions options);
  /// Without the tilings that `bench --tune` has stored.
  std::unique_ptr<Device> open_untuned(const DeviceOptions& options);
  /// One device, which is opened when it is first asked for.
  std::function<Device&()> on_first_use(int threads, Team* team = nullptr);

 private:
  [[nodiscard]] std::unique_ptr<Device> open_kind(DeviceKind kind, DeviceOptions options);

  DeviceChoice choice_;
  std::function<void(const std::string&)> note_;
  bool has_opened_ = false;
  std::unique_ptr<Device> opened_;
  /// Of the GPU's memory, among the ranks that use it.
  std::optional<double> share_;
  std::optional<std::vector<TunedTiling>> tuned_;
};

}  // namespace stencilsim::app
