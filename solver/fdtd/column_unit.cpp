#include "solver/fdtd/column_unit.hpp"

#include <fmt/format.h>

#include "solver/case/words.hpp"

namespace stencilsim::fdtd {

std::optional<Unit> first_column_unit(const CsvTable& table, Dimension dimension, const Value& file,
                                      const Vacuum& vacuum) {
  const std::string title = table.header.empty() ? "" : table.header.front();
  const std::size_t last = title.find_last_not_of(")] ");
  const std::size_t first = title.find_last_of("([/_ ", last);
  const std::optional<Unit> unit =
      first == std::string::npos ? std::nullopt : find_unit(title.substr(first + 1, last - first));
  if (!unit || unit->dimension != dimension) return std::nullopt;
  if (vacuum.speed == 1 && unit->power_of_ten != 0)
    file.fail(fmt::format("has the heading {}, whose unit needs 'units: si'", in_quotes(title)));
  return unit;
}

}  // namespace stencilsim::fdtd
