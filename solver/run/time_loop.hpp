#pragma once

#include <functional>
#include <optional>

#include "solver/run/sink.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim {

struct TimeLoopPlan {
  Device& device;
  Timeline timeline;
  std::optional<SnapshotPlan> snapshots;
  /// The time up to which a resumed run's rows and frames are in their files.
  std::optional<double> written_until;
};

/// Steps a model to its end, stopping only where a monitor or a frame needs it. Several times a second, and
/// at the end, it calls may_go_on(has_ended), with all output handed over. Returns whether it reached the
/// end.
bool run_time_loop(Simulation& simulation, const TimeLoopPlan& plan, Sink& sink,
                   const std::function<bool(bool)>& may_go_on);

/// Hands the monitors' final results to the sink, and returns the rest of their findings.
Findings finish_monitors(Simulation& simulation, Sink& sink);

}  // namespace stencilsim
