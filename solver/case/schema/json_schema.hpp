#pragma once

#include <string>

#include "solver/case/schema/schema.hpp"

namespace stencilsim::schema {

/// The key table as a JSON Schema of draft 7, for editors. It passes all that the Validator passes, and
/// cannot see into formulas.
std::string json_schema(const Type& table);

}  // namespace stencilsim::schema
