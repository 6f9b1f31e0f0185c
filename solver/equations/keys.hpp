#pragma once

#include "solver/case/schema/schema.hpp"

namespace stencilsim::equations {

inline constexpr int most_members = 32;
inline constexpr int most_fields = 64;
inline constexpr int most_lets = 500;

/// `let`, `energy`, `fields` and their kin.
schema::Keys system_keys();

}  // namespace stencilsim::equations
