#pragma once

#include <functional>

#include "kernels/core/team.hpp"

namespace stencilsim {

/// Runs `work` on a thread for each rank, and passes on the lowest rank's exception.
void on_ranks(int ranks, const std::function<void(Team&)>& work);

}  // namespace stencilsim
