#include "kernels/decomposition/pieces.hpp"

namespace stencilsim {

std::unique_ptr<Pieces> Pieces::cut(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule) {
  // A rank's pieces name their rows, and may be streamed in turn.
  if (grid.team().size() > 1 && setup.rows.empty()) return cut_at_seams(grid, setup, rule);
  return grid.streams() != nullptr ? cut_for_streams(grid, setup, rule) : nullptr;
}

}  // namespace stencilsim
