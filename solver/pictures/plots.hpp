// The picture of a monitor's table, in a run or in a sweep.
#pragma once

#include "solver/output/formats.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

/// `keys` are those of a sweep, whose CSV has `index` and a column for each before the monitor's own. Memory
/// does not grow with the rows.
Figure plot_of(const std::filesystem::path& csv, const std::string& title, const Chart& chart,
               const std::vector<Quantity>& keys = {});

}  // namespace stencilsim::pictures
