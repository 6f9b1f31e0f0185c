#pragma once

#include <string>

#include "solver/case/text/diagnostics.hpp"
#include "solver/case/yaml/node.hpp"

namespace stencilsim {

/// Parses one YAML document. A repeated key is recorded, and what leaves no document is thrown.
Node read_yaml(const std::string& text, const std::string& source, Diagnostics& diagnostics);

/// The same for a value that stands outside any file: all of it lies at one place.
Node read_yaml_value(const std::string& text, const Location& where, Diagnostics& diagnostics);

}  // namespace stencilsim
