#pragma once

#include "solver/fdtd/wave_model.hpp"
#include "solver/run/monitors.hpp"

namespace stencilsim::fdtd {

using WaveMonitorKind = MonitorKind<Setup, WaveModel>;

/// A list of components, as probes and snapshots take it.
schema::Type component_list();

WaveMonitorKind probe_kind();
WaveMonitorKind energy_kind();

}  // namespace stencilsim::fdtd
