// The picture of a monitor's table, in a run or in a sweep.
#pragma once

#include "solver/output/formats.hpp"
#include "solver/output/table_data.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

/// A sweep's table has `index` and a column for each of its `keys` before the monitor's own. Memory does not
/// grow with the rows.
Figure plot_of(const TableData& data, const std::string& title, const Chart& chart,
               const std::vector<Quantity>& keys = {});

}  // namespace stencilsim::pictures
