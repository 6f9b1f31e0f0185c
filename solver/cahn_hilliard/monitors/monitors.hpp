#pragma once

#include "solver/cahn_hilliard/monitors/mixture.hpp"
#include "solver/run/monitors.hpp"

namespace stencilsim::cahn_hilliard {

using MixtureMonitorKind = MonitorKind<Setup, Mixture>;

MixtureMonitorKind energy_kind();
MixtureMonitorKind probe_kind();
MixtureMonitorKind structure_factor_kind();
MixtureMonitorKind coarsening_kind();
MixtureMonitorKind droplets_kind();

/// Notes that a monitor needs the spectrum. Throws InputError if the grid would need too many rings.
void ask_for_spectrum(const Value& monitor, Setup& setup);

/// Throws InputError if a probe lies outside the domain.
void check_probes(const Setup& setup, const Walls& walls);

}  // namespace stencilsim::cahn_hilliard
