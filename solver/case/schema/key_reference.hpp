#pragma once

#include <string>

#include "solver/case/schema/schema.hpp"

namespace stencilsim::schema {

/// The keys at and below a path, as text for a terminal of this width. An empty path gives all of them.
std::string key_reference(const Type& table, const std::string& path, std::size_t width);

}  // namespace stencilsim::schema
