// Plans what each row of a tile loads from the grid, and what it stores.
#pragma once

#include "kernels/core/grid.hpp"
#include "kernels/core/rule_spec.hpp"
#include "kernels/cpu/tile.hpp"

namespace stencilsim::cpu {

void plan_moves(Tile& tile, const VariantMap& variants, const Grid& grid, const RuleSpec& rule);

}  // namespace stencilsim::cpu
