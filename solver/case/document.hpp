#pragma once

#include <span>
#include <string>

#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"
#include "solver/case/yaml/node.hpp"

namespace stencilsim {

/// A case as it was written, with its overrides, and what its formulas can name.
struct Draft {
  Node root;
  Scope scope;
};

Draft read_draft(const std::string& text, const std::string& source, std::span<const std::string> overrides,
                 const schema::Type& table, Diagnostics& diagnostics);

/// A case's text with its overrides, held against the key table. Errors in single keys are recorded; those
/// that leave no case at all are thrown.
Value read_document(const std::string& text, const std::string& source,
                    std::span<const std::string> overrides, const schema::Type& table,
                    Diagnostics& diagnostics);

}  // namespace stencilsim
