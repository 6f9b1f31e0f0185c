#pragma once

#include <string>

#include "solver/case/schema/schema.hpp"

namespace stencilsim::schema {

/// What a key takes, with its unit, limits and default: "a length (m) > 0, or a pair of them; required".
std::string what_it_takes(const Key& key);

}  // namespace stencilsim::schema
