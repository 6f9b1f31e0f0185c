#include "solver/bench/device_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <fstream>

#include "kernels/cuda/gpu_limits.hpp"
#include "kernels/dispatch.hpp"

namespace stencilsim::bench {
namespace {

using Unit = DeviceFact::Unit;

std::string with_unit(double value, Unit unit) {
  if (unit == Unit::count) return fmt::format("{:.0f}", value);
  if (unit == Unit::bytes_per_second) return fmt::format("{:.1f} GB/s", value / 1e9);
  const int power = value >= 1 << 30 ? 3 : value >= 1 << 20 ? 2 : 1;
  return fmt::format("{:.4g} {}iB", value / std::pow(1024, power), " KMG"[power]);
}

std::string processor_model() {
  std::ifstream in("/proc/cpuinfo");
  for (std::string line; getline(in, line);) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos)
      return line.substr(line.find(": ") + 2);
  }
  return "unnamed processor";
}

void add_memory_facts(Device& device, Patience patience, DeviceReport& report) {
  report.facts.push_back({"free_bytes", "free memory", device.free_bytes(), Unit::bytes});
  report.facts.push_back({"copy_bytes_per_second", "copies, read + written", copy_bandwidth(device, patience),
                          Unit::bytes_per_second});
}

void add_transfers(Device& gpu, Patience patience, DeviceReport& report) {
  constexpr std::size_t bytes = 32 << 20;
  const Buffer<std::byte> on_gpu(gpu, bytes);
  const Buffer<std::byte> pinned(gpu, bytes, Memory::host);
  std::vector<std::byte> pageable(bytes);
  const auto add = [&](const char* key, const char* label, std::byte* to, const std::byte* from) {
    const double rate = rate_of([&] { gpu.copy(to, from, bytes); }, gpu, patience);
    report.facts.push_back({key, label, bytes * rate, Unit::bytes_per_second});
  };
  add("pinned_upload_bytes_per_second", "from pinned memory", on_gpu.data(), pinned.data());
  add("pinned_download_bytes_per_second", "to pinned memory", pinned.data(), on_gpu.data());
  add("pageable_upload_bytes_per_second", "from pageable memory", on_gpu.data(), pageable.data());
  add("pageable_download_bytes_per_second", "to pageable memory", pageable.data(), on_gpu.data());
}

void describe_cpu(int threads, Patience patience, DeviceReport& report) {
  const std::unique_ptr<Device> cpu = open_device(DeviceKind::cpu, {.threads = threads});
  report.model = processor_model();
  report.instructions =
      std::array{"baseline", "AVX2", "AVX-512"}.at(static_cast<int>(cpu->options().widest_vectors));
  const auto system = [](int name) { return static_cast<double>(sysconf(name)); };
  report.facts = {{"cores", "logical cores", system(_SC_NPROCESSORS_ONLN)},
                  {"threads", "threads that a run uses", 1.0 * threads},
                  {"memory_bytes", "memory", system(_SC_PHYS_PAGES) * system(_SC_PAGESIZE), Unit::bytes}};
  add_memory_facts(*cpu, patience, report);
}

void describe_gpu(int index, Patience patience, DeviceReport& report) {
  const std::unique_ptr<Device> gpu = open_device(DeviceKind::cuda, {}, index);
  report.model = gpu->hardware();
  if constexpr (built_with_cuda) {
    const cuda::GpuLimits limits = cuda::limits_of_gpu(index);
    report.instructions =
        fmt::format("compute capability {}.{}", limits.capability_major, limits.capability_minor);
    report.facts = {
        {"multiprocessors", "multiprocessors", 1.0 * limits.multiprocessors},
        {"threads_per_multiprocessor", "threads on each", 1.0 * limits.threads_per_multiprocessor},
        {"registers_per_multiprocessor", "registers on each", 1.0 * limits.registers_per_multiprocessor},
        {"threads_per_block", "threads of a block", 1.0 * limits.threads_per_block},
        {"shared_bytes_per_block", "shared memory of a block", 1.0 * limits.shared_bytes_per_block,
         Unit::bytes},
        {"float64_slowness", "float32 rate over float64's", 1.0 * limits.float64_slowness},
        {"copy_engines", "copy engines", 1.0 * limits.copy_engines},
        {"cache_bytes", "second-level cache", 1.0 * limits.cache_bytes, Unit::bytes},
        {"memory_bytes", "memory", static_cast<double>(limits.memory_bytes), Unit::bytes}};
  }
  add_memory_facts(*gpu, patience, report);
  add_transfers(*gpu, patience, report);
}

}  // namespace

std::string DeviceReport::to_text() const {
  std::string text = model.empty() ? device + '\n' : fmt::format("{}: {}, {}\n", device, model, instructions);
  for (const DeviceFact& fact : facts)
    text += fmt::format("  {:<29}{}\n", fact.label, with_unit(fact.value, fact.unit));
  return problem.empty() ? text : fmt::format("{}  {}\n", text, problem);
}

std::vector<DeviceReport> survey_devices(int threads, Patience patience) {
  std::vector<DeviceReport> reports;
  // A device that is too old or too full must not hide the others.
  const auto add = [&](const std::string& name, const auto& describe, int which) {
    DeviceReport& report = reports.emplace_back(DeviceReport{name});
    try {
      describe(which, patience, report);
    } catch (const DeviceError& error) {
      report.problem = error.what();
    }
  };
  add("cpu", describe_cpu, threads);
  const int gpus = count_gpus();
  for (int index = 0; index < gpus; ++index) add(fmt::format("cuda:{}", index), describe_gpu, index);
  if (gpus == 0) add("cuda", describe_gpu, 0);
  return reports;
}

std::string to_json(const std::vector<DeviceReport>& reports) {
  nlohmann::ordered_json json{{"format", format_version}, {"version", version()}};
  for (const DeviceReport& report : reports) {
    nlohmann::ordered_json entry{{"device", report.device}, {"usable", report.problem.empty()}};
    if (!report.model.empty()) entry.update({{"model", report.model}, {"instructions", report.instructions}});
    for (const DeviceFact& fact : report.facts) entry[fact.key] = std::llround(fact.value);
    if (!report.problem.empty()) entry["problem"] = report.problem;
    json["devices"].push_back(entry);
  }
  return json.dump(2) + '\n';
}

}  // namespace stencilsim::bench
