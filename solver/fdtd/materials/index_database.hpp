// A page of the refractiveindex.info database, in its YAML.
#pragma once

#include "solver/case/schema/value.hpp"
#include "solver/fdtd/materials/optical_curves.hpp"

namespace stencilsim::fdtd {

bool is_database_page(const std::string& text, const Value& file);

/// Reads a page's tables, and samples its dispersion formula throughout that formula's range.
OpticalCurves read_database_page(const std::string& text, const Value& file, const Vacuum& vacuum);

}  // namespace stencilsim::fdtd
