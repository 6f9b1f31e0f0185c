#pragma once

#include "solver/cahn_hilliard/mixture.hpp"
#include "solver/cahn_hilliard/mixture_rules.hpp"

namespace stencilsim::cahn_hilliard {

/// All that is worked out on the host before a device holds anything. Throws if the device, or its ranks,
/// cannot run the case.
struct RunPlan {
  RunPlan(const Setup& of, Precision precision, const Device& device, Diagnostics& diagnostics);
  RunPlan(const RunPlan&) = delete;
  RunPlan& operator=(const RunPlan&) = delete;

  const Setup& setup;
  GridPlan grid;
  InitialField initial;
  Scales scales;
  Stepping stepping;
  std::shared_ptr<const MixtureRules> rules;
  double device_bytes;
  Memory memory;
};

}  // namespace stencilsim::cahn_hilliard
