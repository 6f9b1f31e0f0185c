#pragma once

#include "kernels/cpu/tile_plan.hpp"

namespace stencilsim::cpu {

/// One round of an advance, as the sweep of a tile needs it.
struct Round {
  const Advance& advance;
  int number;
  const RuleSpec& rule;
  const TilePlan& plan;
  InstructionSet vectors;
};

}  // namespace stencilsim::cpu
