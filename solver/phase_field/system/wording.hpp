#pragma once

#include "solver/phase_field/system/system.hpp"

namespace stencilsim::phase_field {

/// The equations that follow from a system, a line each, as a case would write them. Params and the `named`
/// expressions appear by their names.
std::vector<std::string> describe_equations(System& system, const std::vector<std::string>& params,
                                            const std::vector<std::pair<std::string, Expr>>& named);

}  // namespace stencilsim::phase_field
