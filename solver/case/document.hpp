#pragma once

#include <span>
#include <string>

#include "solver/case/schema/held_files.hpp"
#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"
#include "solver/case/yaml/node.hpp"

namespace stencilsim {

/// A case before validation: its YAML with the overrides applied, and the params that its formulas can name.
struct Draft {
  Node root;
  Scope scope;
};

Draft read_draft(const std::string& text, const std::string& source, std::span<const std::string> overrides,
                 const schema::Type& table, Diagnostics& diagnostics);

/// Applies the overrides to a case's text and validates it against the key table. Errors in single keys are
/// recorded; errors that leave no case at all are thrown.
Value read_document(const std::string& text, const std::string& source,
                    std::span<const std::string> overrides, const schema::Type& table,
                    Diagnostics& diagnostics, const HeldFiles& held = {});

}  // namespace stencilsim
