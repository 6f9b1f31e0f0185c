#pragma once

#include <string>

#include "solver/case/text/diagnostics.hpp"
#include "solver/case/yaml/node.hpp"

namespace stencilsim {

/// Parses one YAML document. A repeated key is recorded as an error; errors that leave no document are
/// thrown.
Node read_yaml(const std::string& text, const std::string& source, Diagnostics& diagnostics);

/// Like read_yaml(), for a value from outside any file, such as an override. All its nodes get the location
/// `where`.
Node read_yaml_value(const std::string& text, const Location& where, Diagnostics& diagnostics);

}  // namespace stencilsim
