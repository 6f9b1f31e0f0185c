#pragma once

#include <string>
#include <vector>

#include "solver/output/chart.hpp"
#include "solver/output/table_data.hpp"

namespace stencilsim {

/// The main results in a monitor's table, as a few of the lines that close a run.
std::vector<std::string> digest_of(const TableData& table, const Chart& chart);

}  // namespace stencilsim
