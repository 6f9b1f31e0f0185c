#pragma once

#include <optional>

#include "solver/case/csv_table.hpp"
#include "solver/case/units.hpp"
#include "solver/case/value.hpp"

namespace stencilsim::fdtd {

/// The unit in a heading such as "time (ns)", if it has this dimension. `file` is the key that names the
/// table.
std::optional<Unit> first_column_unit(const CsvTable& table, Dimension dimension, const Value& file,
                                      const Vacuum& vacuum);

}  // namespace stencilsim::fdtd
