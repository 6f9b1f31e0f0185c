// Finding a device's fastest tilings, and the file that keeps them.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "solver/bench/timing.hpp"
#include "solver/bench/workloads.hpp"

namespace stencilsim::bench {

struct Trial {
  Tiling tiling;
  double rate;
};

/// A tiling in words, as in "depth 12, 16 warps, chained".
std::string describe(const Tiling& tiling);

/// Times the engine's own choice, and then each candidate; `tell` sees each trial. The result leaves the
/// choice to the engine unless another is clearly faster.
TunedTiling tune(const Workload& workload, int side,
                 const std::function<std::unique_ptr<Device>(Tiling)>& open_with, Patience patience,
                 const std::function<void(const Trial&)>& tell);

/// $STENCILSIM_TUNING, or stencilsim/tuning.json among the user's caches. Empty if there is no home.
std::filesystem::path tuning_file();

/// Returns an empty list if there is no such file, and nullopt if the file is damaged.
std::optional<std::vector<TunedTiling>> load_tuning(const std::filesystem::path& path);

/// The winners replace the stored tilings for the same hardware, rule and size. The others stay.
void store_tuning(const std::filesystem::path& path, const std::vector<TunedTiling>& winners);

}  // namespace stencilsim::bench
