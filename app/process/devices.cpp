#include "app/process/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "kernels/core/hindrances.hpp"
#include "kernels/cuda/gpu_limits.hpp"
#include "kernels/dispatch.hpp"
#include "solver/bench/tuning.hpp"
#include "solver/case/text/diagnostics.hpp"
#include "solver/case/text/words.hpp"
#include "solver/run/ranks.hpp"

namespace stencilsim::app {
namespace {

int gpu_of(const DeviceChoice& choice) {
  return choice.gpu.value_or(choice.local_rank % std::max(1, count_gpus()));
}

}  // namespace

void parse_device(const std::string& text, DeviceChoice& choice) {
  const std::string name = lower_case(text);
  choice.kind.reset();
  choice.gpu.reset();
  if (name == "cpu") choice.kind = DeviceKind::cpu;
  if (name == "cuda") choice.kind = DeviceKind::cuda;
  if (name == "reference") choice.kind = DeviceKind::reference;
  if (constexpr std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    int gpu = -1;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + prefix.size(), end, gpu).ptr == end && gpu >= 0) {
      choice.kind = DeviceKind::cuda;
      choice.gpu = gpu;
    }
  }
  if (choice.kind || name == "auto") return;
  throw InputError({}, fmt::format("--device cannot be {}; expected auto, cpu, cuda, cuda:N or reference",
                                   in_quotes(text)));
}

double parse_gpu_memory(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  std::string unit = lower_case(std::string(std::from_chars(text.data(), end, number).ptr, end));
  std::erase(unit, ' ');
  if (number > 0 && std::isfinite(number)) {
    if (unit == "b") return number;
    for (int power = 1; const std::string prefix : {"k", "m", "g", "t"}) {
      // A bare letter is binary, as it is for Slurm and Docker.
      if (unit == prefix + "ib" || unit == prefix + "i" || unit == prefix)
        return number * std::pow(1024, power);
      if (unit == prefix + "b") return number * std::pow(1000, power);
      ++power;
    }
  }
  throw InputError({},
                   fmt::format("--gpu-memory must be a size with its unit, such as 512MiB or 4GiB, not {}",
                               in_quotes(text)));
}

DeviceChoice with_sharers(DeviceChoice choice, Team& team) {
  if (team.size() == 1 || choice.kind.value_or(DeviceKind::cuda) != DeviceKind::cuda) return choice;
  cuda::GpuUuid own{};
  if constexpr (built_with_cuda) {
    if (gpu_of(choice) < count_gpus()) own = cuda::limits_of_gpu(gpu_of(choice)).uuid;
  }
  choice.sharers = count_ranks_with(own, team);
  return choice;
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

std::unique_ptr<Device> DeviceOpener::open_kind(DeviceKind kind, DeviceOptions options) {
  if (kind != DeviceKind::cuda) return open_device(kind, options);
  const int gpu = gpu_of(choice_);
  if (!share_) {
    const int ranks = choice_.sharers;
    // Leave room for the CUDA contexts of the other ranks, which may not exist yet.
    constexpr double context_bytes = 1 << 29;
    share_ = ranks == 1 ? HUGE_VAL
                        : std::max(0.0, open_device(kind, {}, gpu)->free_bytes() / ranks - context_bytes);
  }
  options.memory_cap = std::min(choice_.memory_cap, *share_) / options.sharers;
  return open_device(kind, options, gpu);
}

std::unique_ptr<Device> DeviceOpener::open_untuned(const DeviceOptions& options) {
  std::unique_ptr<Device> device;
  try {
    device = open_kind(choice_.kind.value_or(DeviceKind::cuda), options);
  } catch (const DeviceError& no_gpu) {
    if (choice_.kind) throw;
    if (choice_.explains_cpu) note_(fmt::format("using the CPU, since {}", no_gpu.what()));
    device = open_kind(DeviceKind::cpu, options);
  }
  if (!choice_.kind) choice_.kind = device->kind();
  if (!has_opened_) {
    has_opened_ = true;
    if (const std::string slow = hindrances_on(*device).at_start; !slow.empty()) note_(slow);
  }
  if (device->kind() != DeviceKind::cuda && std::isfinite(choice_.memory_cap)) {
    note_("--gpu-memory has no effect on the CPU");
    choice_.memory_cap = HUGE_VAL;
  }
  return device;
}

std::function<Device&()> DeviceOpener::on_first_use(int threads, Team* team) {
  return [this, threads, team]() -> Device& {
    if (opened_) return *opened_;
    opened_ = open({.threads = threads, .team = team});
    if (opened_->team().from_leader(opened_->kind()) != opened_->kind())
      throw DeviceError("only some of the ranks can use a GPU; choose one kind for all with --device");
    return *opened_;
  };
}

DeviceSource DeviceOpener::with_head_start(int threads, Team* team) {
  const auto start_gpu = [choice = choice_] {
    try {
      open_device(DeviceKind::cuda, {}, gpu_of(choice));
    } catch (const std::exception&) {
      return;  // Opening it again reports the cause.
    }
  };
  return {on_first_use(threads, team), [this, threads, team, start_gpu] {
            const bool may_be_gpu =
                built_with_cuda && choice_.kind.value_or(DeviceKind::cuda) == DeviceKind::cuda;
            if (may_be_gpu && !opened_ && !starting_.joinable()) starting_ = std::jthread(start_gpu);
            return DeviceOptions{.threads = threads, .team = team};
          }};
}

}  // namespace stencilsim::app
