#pragma once

#include <functional>
#include <optional>

#include "solver/output/output_stream.hpp"
#include "solver/run/model.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim {

/// Steps a model to its end, stopping only where a monitor or a frame needs it. `report` is called several
/// times a second. Returns the monitors' warnings.
std::vector<std::string> run_time_loop(Simulation& simulation, const Timeline& timeline,
                                       const std::optional<SnapshotPlan>& snapshots, OutputStream& output,
                                       const std::function<void()>& report);

}  // namespace stencilsim
