#pragma once

#include "solver/fdtd/stepping/study.hpp"
#include "solver/run/monitors.hpp"

namespace stencilsim::fdtd {

using WaveMonitorKind = MonitorKind<Study, WaveModel>;

/// A list of components, as probes, maps and snapshots take it.
schema::Type component_list();

WaveMonitorKind probe_kind();
WaveMonitorKind energy_kind();
WaveMonitorKind resonances_kind();
WaveMonitorKind flux_kind();
WaveMonitorKind transmission_kind();
WaveMonitorKind scattering_kind();
WaveMonitorKind far_field_kind();
WaveMonitorKind field_map_kind();
WaveMonitorKind port_kind();
WaveMonitorKind ldos_kind();
WaveMonitorKind absorption_kind();
WaveMonitorKind projection_kind();
WaveMonitorKind modes_kind();
WaveMonitorKind phasor_kind();

/// Reads a monitor's `position`, with the warnings about it.
Point read_monitor_position(const Value& monitor, const Study& study, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
