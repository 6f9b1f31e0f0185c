#include "kernels/core/host_limits.hpp"

#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace stencilsim {
namespace {

namespace fs = std::filesystem;
constexpr double kibibyte = 1024;

/// The number at the start of a file, or at the start of the line with this label. "max" is none.
std::optional<double> number_in(const fs::path& file, const std::string& label = "") {
  std::ifstream in(file);
  for (std::string word; !label.empty() && in >> word && word != label;) {
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  double value = 0;
  return in >> value ? std::optional(value) : std::nullopt;
}

/// This process's cgroups and their parents: the unified ones, and those of a version 1 controller.
std::vector<fs::path> cgroups(const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream in("/proc/self/cgroup");
  for (std::string id, names, path; getline(in, id, ':') && getline(in, names, ':') && getline(in, path);) {
    if (!names.empty() && ("," + names + ",").find("," + controller + ",") == std::string::npos) continue;
    folders.push_back(fs::path("/sys/fs/cgroup") / names);
    for (const fs::path& part : fs::path(path).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

std::optional<double> core_quota(const fs::path& cgroup) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(cgroup / "cpu.max") >> quota >> period)) {
    quota = number_in(cgroup / "cpu.cfs_quota_us").value_or(0);
    period = number_in(cgroup / "cpu.cfs_period_us").value_or(0);
  }
  return quota > 0 && period > 0 ? std::optional(std::ceil(quota / period)) : std::nullopt;
}

std::optional<double> memory_left(const fs::path& cgroup) {
  // The page cache counts as used, but gives way. Shared memory does not, and a GPU's pinned memory is such.
  const fs::path statistics = cgroup / "memory.stat";
  if (const auto limit = number_in(cgroup / "memory.max")) {
    return *limit - number_in(statistics, "anon").value_or(0) - number_in(statistics, "shmem").value_or(0);
  }
  if (const auto limit = number_in(cgroup / "memory.limit_in_bytes")) {
    return *limit - number_in(statistics, "total_rss").value_or(0) -
           number_in(statistics, "total_shmem").value_or(0);
  }
  return std::nullopt;
}

}  // namespace

int usable_cores(int sharers) {
  double cores = omp_get_num_procs();
  for (const fs::path& cgroup : cgroups("cpu")) cores = std::min(cores, core_quota(cgroup).value_or(cores));
  return std::clamp(static_cast<int>(cores) / sharers, 1, omp_get_max_threads());
}

double free_host_bytes() {
  double bytes = kibibyte * number_in("/proc/meminfo", "MemAvailable:").value_or(HUGE_VAL);
  for (const fs::path& cgroup : cgroups("memory"))
    bytes = std::min(bytes, memory_left(cgroup).value_or(bytes));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const double mapped = kibibyte * number_in("/proc/self/status", "VmSize:").value_or(0);
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur) - mapped);
  }
  return std::max(bytes, 0.0);
}

}  // namespace stencilsim
