#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "solver/case/formula/formula.hpp"
#include "solver/case/formula/unit_check.hpp"

namespace stencilsim {

struct Variable {
  std::string_view name;
  Dimension dimension;
  /// Whether a param may take its name, as z may on a 2D grid.
  bool yields_to_param = false;
};

struct NamedNumber {
  double value = 0;
  Measure measure;
  /// Whether the param's own formula had an error.
  bool failed = false;
};

/// What the formulas of one case can name.
struct Scope {
  bool has_units = true;
  bool is_electromagnetic = true;
  Vacuum vacuum = si_vacuum;
  std::map<std::string, NamedNumber, std::less<>> params = {};
};

struct ParsedFormula {
  Formula formula;
  Measure measure;
  /// What is to be warned of, if anything.
  std::string doubt = {};
};

/// What becomes of the variables, and of names and functions that are unknown.
enum class Names : std::uint8_t { known, as_references };

/// Throws FormulaError, or AlreadyReported on meeting a param that failed.
ParsedFormula parse_formula(std::string_view text, const Scope& scope,
                            std::span<const Variable> variables = {}, Names names = Names::known);

}  // namespace stencilsim
