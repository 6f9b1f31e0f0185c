#pragma once

#include "solver/cahn_hilliard/monitors/mixture.hpp"
#include "solver/cahn_hilliard/physics/pieces.hpp"

namespace stencilsim::cahn_hilliard {

/// All that is worked out on the host before a device holds anything. Throws if the device, or its ranks,
/// cannot run the case.
struct RunPlan {
  RunPlan(const Setup& of, Precision precision, const Device& device, Diagnostics& diagnostics);
  RunPlan(const RunPlan&) = delete;
  RunPlan& operator=(const RunPlan&) = delete;

  const Setup& setup;
  Slab slab;
  /// The size of one field, in the stored rows.
  double field_bytes;
  Walls walls;
  /// Only for the long-range term in a domain.
  std::optional<DomainPieces> pieces;
  InitialField initial;
  Scales scales;
  Stepping stepping;
  FeatureMap features;
  double device_bytes;
  Memory memory;
};

}  // namespace stencilsim::cahn_hilliard
