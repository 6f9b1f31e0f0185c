// Plans which of a rule's loops run where in a tile, and in which order.
#pragma once

#include "kernels/core/rule_spec.hpp"
#include "kernels/cpu/tile.hpp"

namespace stencilsim::cpu {

/// The tile has to have its sites and nodes. A sweep will take `band_rows` rows at a time.
void plan_tasks(Tile& tile, const VariantMap& variants, const RuleSpec& rule, const TileKernel& kernel,
                int band_rows);

}  // namespace stencilsim::cpu
