#pragma once

#include <string>

#include "solver/case/schema/schema.hpp"

namespace stencilsim::schema {

/// A key's type, unit, limits and default as a sentence, such as "Takes a length (m) > 0; required."
std::string what_it_takes(const Key& key);

}  // namespace stencilsim::schema
