#include "solver/bench/tuning.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "kernels/cuda/tuning.hpp"
#include "kernels/jit/user_cache.hpp"
#include "solver/output/files.hpp"

namespace stencilsim::bench {
namespace {

/// A tiling must be this much faster to win: a smaller difference is within the timings' scatter.
constexpr double clear_gain = 1.02;
/// A larger grid fills any GPU with tiles of full size.
constexpr int largest_small_side = 2048;

std::vector<Tiling> candidates(DeviceKind kind, int reach, int side) {
  std::vector<Tiling> all;
  for (const int rim : cuda::rims) {
    if (kind != DeviceKind::cuda) {
      all.push_back({rim / reach});
      continue;
    }
    for (const int warps : cuda::warp_counts) {
      if (warps == cuda::block_warps || side <= largest_small_side)
        all.push_back({rim / reach, warps, Tiling::Rounds::chained});
      if (warps == cuda::block_warps || side >= largest_small_side)
        all.push_back({rim / reach, warps, Tiling::Rounds::apart});
    }
  }
  return all;
}

}  // namespace

std::string describe(const Tiling& tiling) {
  if (tiling == Tiling{}) return "the engine's own choice";
  if (tiling.warps == 0) return fmt::format("depth {}", tiling.depth);
  return fmt::format("depth {}, {} warps, {}", tiling.depth, tiling.warps,
                     tiling.rounds == Tiling::Rounds::chained ? "chained" : "apart");
}

TunedTiling tune(const Workload& workload, int side,
                 const std::function<std::unique_ptr<Device>(Tiling)>& open_with, Patience patience,
                 const std::function<void(const Trial&)>& tell) {
  const std::unique_ptr<Device> device = open_with({});
  const Case job = workload.at(side, *device);
  const auto attempt = [&](Tiling tiling) {
    const Trial trial{tiling, rate_of(job, *open_with(tiling), patience)};
    tell(trial);
    return trial;
  };
  Trial best{{}, clear_gain * attempt({}).rate};
  for (const Tiling tiling : candidates(device->kind(), workload.reach, side)) {
    if (const Trial trial = attempt(tiling); trial.rate > best.rate) best = trial;
  }
  return {device->hardware(), workload.rule, bytes_of(workload.precision), std::int64_t{side} * side,
          best.tiling};
}

std::filesystem::path tuning_file() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets one while threads run.
  const char* const chosen = std::getenv("STENCILSIM_TUNING");
  return chosen != nullptr && *chosen != '\0' ? chosen : in_user_cache("tuning.json");
}

std::optional<std::vector<TunedTiling>> load_tuning(const std::filesystem::path& path) {
  std::vector<TunedTiling> entries;
  if (std::error_code ignored; !is_regular_file(path, ignored)) return entries;
  try {
    const nlohmann::json json = nlohmann::json::parse(text_of_file(path));
    for (const nlohmann::json& entry : json.at("tilings")) {
      const Tiling tiling{entry.at("depth"), entry.at("warps"),
                          entry.at("chained") ? Tiling::Rounds::chained : Tiling::Rounds::apart};
      entries.push_back(
          {entry.at("hardware"), entry.at("rule"), entry.at("value_bytes"), entry.at("cells"), tiling});
    }
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
  return entries;
}

void store_tuning(const std::filesystem::path& path, const std::vector<TunedTiling>& winners) {
  std::vector<TunedTiling> entries = load_tuning(path).value_or(std::vector<TunedTiling>{});
  for (const TunedTiling& winner : winners) {
    std::erase_if(entries, [&](const TunedTiling& old) {
      return old.serves(winner.hardware, winner.rule, winner.value_bytes, winner.cells);
    });
    if (winner.tiling != Tiling{}) entries.push_back(winner);
  }
  nlohmann::ordered_json json{{"format", format_version}, {"tilings", nlohmann::ordered_json::array()}};
  for (const auto& [hardware, rule, value_bytes, cells, tiling] : entries) {
    json["tilings"].push_back({{"hardware", hardware},
                               {"rule", rule},
                               {"value_bytes", value_bytes},
                               {"cells", cells},
                               {"depth", tiling.depth},
                               {"warps", tiling.warps},
                               {"chained", tiling.rounds == Tiling::Rounds::chained}});
  }
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  write_whole_text(path, json.dump(1) + '\n');
}

}  // namespace stencilsim::bench
