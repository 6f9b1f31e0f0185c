#pragma once

#include "kernels/core/engine.hpp"

namespace stencilsim {

/// The engine that `make` gives or, if the grid is shared by ranks or streamed, one made of several such.
std::unique_ptr<EngineCore> make_in_pieces(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule,
                                           MakeEngine make);

}  // namespace stencilsim
