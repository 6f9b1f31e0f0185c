// What the titles and comments above a table say of its units.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/case/tables/csv_heading.hpp"
#include "solver/case/tables/csv_lines.hpp"

namespace stencilsim::csv {

/// The unit that the remarks state, on a line of units ("eV", "Units: ns, mA") or after one of the subjects
/// ("time in ns"), as a heading at that line. Throws if they state two different ones.
std::optional<CsvHeading> stated_unit(std::span<const Line> remarks, UnitKind kind,
                                      const std::vector<std::string>& subjects);

/// Every unit in the remarks that does not follow a number.
std::vector<CsvHeading> mentioned_units(std::span<const Line> remarks, UnitKind kind);

}  // namespace stencilsim::csv
