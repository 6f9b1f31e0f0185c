#pragma once

#include <string>

#include "solver/case/schema/schema.hpp"

namespace stencilsim::schema {

/// The key table as a JSON Schema of draft 7, for editors. The schema accepts all that the Validator accepts,
/// and more, since it cannot check formulas.
std::string json_schema(const Type& table);

}  // namespace stencilsim::schema
