// The plain loop that the tuned engines are tested against: one thread, one pass at a time over the whole
// grid, with all of the rule's features in every cell.
#pragma once

#include "kernels/core/engine.hpp"

namespace stencilsim::reference {

/// A copy of all fields that covers the whole grid, whatever their features.
struct PlainGrid {
  const NodeList& nodes;
  SiteIndex sites;
  Buffer<std::byte> values;
};

/// The code that is compiled for each rule.
using StepKernel = void (*)(const Advance& advance, int round, PlainGrid& grid);

std::unique_ptr<EngineCore> make_plain_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, StepKernel kernel);

}  // namespace stencilsim::reference
