#include "solver/bench/speed_table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "kernels/dispatch.hpp"

namespace stencilsim::bench {
namespace {

constexpr int most_cells_beside_a_gpu = 2048 * 2048;

double rate_on(Device& device, const Workload& workload, int side, Patience patience) {
  if (!workload.stencil) return rate_of(workload.at(side, device), device, patience);
  const Work work = workload.precision == Precision::float32 ? workload.stencil->on<float>(device, side)
                                                             : workload.stencil->on<double>(device, side);
  return workload.stencil->updates(side) * rate_of(work, device, patience);
}

std::string beside(double rate, std::optional<double> other) {
  if (!other) return "";
  const double ratio = rate / *other;
  return fmt::format("{:10.4g} {:6.{}f}x", *other / 1e9, ratio, ratio < 1 ? 2 : ratio < 100 ? 1 : 0);
}

}  // namespace

std::string SpeedRow::to_text() const {
  return fmt::format("{:<14}{:<9}{:>5}{:10.4g}{:18}{}{}{}\n", workload, precision, cells.front(), rate / 1e9,
                     beside(rate, two_pass), beside(rate, copy_limit), beside(rate, one_thread),
                     beside(rate, all_threads));
}

SpeedTable::SpeedTable(Device& device, Patience patience)
    : device_(device), patience_(patience), copy_bandwidth_(copy_bandwidth(device, patience)) {}

std::optional<SpeedRow> SpeedTable::add(const Workload& workload, int side) {
  SpeedRow row{workload.name, workload.precision_name(), std::vector(workload.axes, side)};
  try {
    row.rate = rate_on(device_, workload, side, patience_);
  } catch (const OutOfMemory&) {
    return std::nullopt;
  }
  if (workload.two_pass != nullptr)
    row.two_pass = 1.0 * side * side * rate_of(workload.two_pass(device_, side), device_, patience_);
  row.copy_limit = copy_bandwidth_ / workload.values_per_step / bytes_of(workload.precision);
  if (device_.kind() == DeviceKind::cuda && std::pow(side, workload.axes) <= most_cells_beside_a_gpu) {
    row.one_thread = rate_on(*open_device(DeviceKind::cpu), workload, side, patience_);
    row.all_threads = rate_on(*open_device(DeviceKind::cpu, {.threads = device_.options().threads}), workload,
                              side, patience_);
  }
  return rows_.emplace_back(row);
}

std::string SpeedTable::heading() const {
  const std::string cpu = device_.kind() == DeviceKind::cuda
                              ? fmt::format("{:>18}{:>18}", "1 CPU thread",
                                            fmt::format("{} CPU threads", device_.options().threads))
                              : "";
  return fmt::format("{} copies {:.4g} GB/s. Rates are in Gcell/s, each the median of {} "
                     "timings.\n\n{:<14}{:<9}{:>5}{:>10}{:>18}{:>18}{}\n",
                     device_.name(), copy_bandwidth_ / 1e9, patience_.repeats, "case", "", "side", "rate",
                     "two-pass", "copy limit", cpu);
}

std::string SpeedTable::to_json() const {
  nlohmann::ordered_json json{{"format", format_version},
                              {"version", version()},
                              {"device", device_.name()},
                              {"threads", device_.options().threads},
                              {"copy_bytes_per_second", copy_bandwidth_},
                              {"rows", nlohmann::ordered_json::array()}};
  for (const SpeedRow& row : rows_) {
    nlohmann::ordered_json entry{{"case", row.workload},
                                 {"precision", row.precision},
                                 {"cells", row.cells},
                                 {"cell_updates_per_second", row.rate}};
    for (const auto& [name, other] : {std::pair<std::string, std::optional<double>>{"two_pass", row.two_pass},
                                      {"copy_limit", row.copy_limit},
                                      {"one_thread", row.one_thread},
                                      {"all_threads", row.all_threads}}) {
      if (!other) continue;
      entry[name] = *other;
      entry["ratio_to_" + name] = row.rate / *other;
    }
    json["rows"].push_back(entry);
  }
  return json.dump(2) + '\n';
}

}  // namespace stencilsim::bench
