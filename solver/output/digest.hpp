#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/output/chart.hpp"

namespace stencilsim {

/// The main results in a monitor's CSV, in a few lines.
std::vector<std::string> digest_of(const std::filesystem::path& csv, const Chart& chart);

}  // namespace stencilsim
