// The monitors that all phase-field models share.
#pragma once

#include "solver/phase_field/monitors/phase_field.hpp"
#include "solver/phase_field/system/formula_reader.hpp"
#include "solver/run/monitors.hpp"

namespace stencilsim::phase_field {

/// What a monitor's keys are read against.
struct MonitorSetup {
  const OutputSpec& spec;
  FormulaReader& formulas;
  DiscreteSystem& system;
  Needs& needs;

  /// The quantity that a monitor's key `field` names; by default the main one.
  int quantity_of(const Value& monitor);
};

using FieldMonitorKind = MonitorKind<MonitorSetup, PhaseField>;

/// Whether a model's monitors choose their field and their threshold, or always look at its main one.
enum class FieldChoice : std::uint8_t { main_field, any_field };

/// The keys with which a monitor of patterns chooses, followed by its schedule.
schema::Keys pattern_keys(FieldChoice choice, bool has_threshold);
std::optional<double> threshold_of(const Value& monitor);
/// The type of a key that names one of a case's fields or `let` formulas, or several.
schema::Type field_names();

FieldMonitorKind values_kind();
FieldMonitorKind profile_kind(const schema::Type& field);
FieldMonitorKind probe_kind(FieldChoice choice);
FieldMonitorKind structure_factor_kind(FieldChoice choice);
FieldMonitorKind coarsening_kind(FieldChoice choice);
FieldMonitorKind droplets_kind(FieldChoice choice);

/// Notes that a monitor needs the spectrum. Throws InputError if the grid would need too many rings.
void ask_for_spectrum(const Value& monitor, const Mesh& mesh, Needs& needs);

/// Throws InputError if a probe lies outside the domain.
void check_probes(const Needs& needs, const Mesh& mesh, const Walls& walls);

}  // namespace stencilsim::phase_field
