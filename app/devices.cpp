#include "app/devices.hpp"

#include <fmt/format.h>

#include <charconv>

#include "kernels/dispatch.hpp"
#include "solver/bench/tuning.hpp"
#include "solver/case/diagnostics.hpp"
#include "solver/case/words.hpp"

namespace stencilsim::app {

DeviceChoice parse_device(const std::string& text) {
  const std::string name = lower_case(text);
  if (name == "auto") return {};
  if (name == "cpu") return {DeviceKind::cpu};
  if (name == "cuda") return {DeviceKind::cuda};
  if (name == "reference") return {DeviceKind::reference};
  if (constexpr std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    int gpu = -1;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + prefix.size(), end, gpu).ptr == end && gpu >= 0)
      return {DeviceKind::cuda, gpu};
  }
  throw InputError({}, fmt::format("--device cannot be {}; expected auto, cpu, cuda, cuda:N or reference",
                                   in_quotes(text)));
}

std::unique_ptr<Device> DeviceOpener::open(DeviceOptions options) {
  if (!tuned_) tuned_ = bench::load_tuning(bench::tuning_file());
  if (!tuned_) {
    note_(fmt::format("{} is damaged, and is not used", bench::tuning_file().string()));
    tuned_.emplace();
  }
  options.tuned = *tuned_;
  return open_untuned(options);
}

std::unique_ptr<Device> DeviceOpener::open_untuned(const DeviceOptions& options) {
  if (choice_.kind) return open_device(*choice_.kind, options, choice_.gpu);
  std::unique_ptr<Device> device;
  try {
    device = open_device(DeviceKind::cuda, options);
  } catch (const DeviceError& no_gpu) {
    note_(fmt::format("using the CPU, since {}", no_gpu.what()));
    device = open_device(DeviceKind::cpu, options);
  }
  choice_.kind = device->kind();
  return device;
}

std::function<Device&()> DeviceOpener::on_first_use(int threads) {
  return [this, threads]() -> Device& {
    if (!opened_) opened_ = open({.threads = threads});
    return *opened_;
  };
}

}  // namespace stencilsim::app
