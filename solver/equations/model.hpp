#pragma once

#include "solver/equations/forcing.hpp"
#include "solver/equations/typed_system.hpp"
#include "solver/phase_field/monitors/phase_field.hpp"
#include "solver/phase_field/stepping/generated_dynamics.hpp"
#include "solver/phase_field/stepping/stepping.hpp"

namespace stencilsim::equations {

/// A case of typed equations, read and checked, with all of its rules.
struct Setup {
  Mesh mesh;
  Domain domain;
  Precision precision;
  /// Its method is rkc or euler.
  Stepping stepping;
  std::uint64_t seed;
  std::vector<std::string> names = {};
  std::vector<TypedSystem::FieldKeys> fields = {};
  /// If the equations depend on t.
  std::optional<Forcing> forcing = {};
  bool is_noisy = false;
  bool has_waves = false;
  std::optional<StepRules> steps = {};
  /// The gauges of MeasuringControl::Setup, for each cell.
  std::optional<RuleProgram> transit_rate = {};
  std::optional<RuleProgram> frequency = {};
  /// By quantities: the lets that some output shows.
  std::map<int, RuleProgram> lets = {};
  Needs needs = {};
  /// One of the needs, if a monitor records the energy.
  std::shared_ptr<const Measurement> energy = {};
};

std::unique_ptr<PhaseField> make_model(const Setup& setup, Device& device);

/// See Problem::estimate(). It has no facts.
Estimate estimate_model(const Setup& setup, const Window& window, const Device& device);

}  // namespace stencilsim::equations
