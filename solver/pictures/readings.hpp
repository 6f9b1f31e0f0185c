// What a curve shows of a column: its numbers, its decibels, or the phases of waves that are strong enough.
#pragma once

#include <functional>

#include "solver/pictures/table.hpp"

namespace stencilsim::pictures {

inline constexpr const char* decibel_unit = "dB";

/// The chart's panels, with one in decibels after each that shows the powers of waves.
std::vector<ChartAxis> with_decibels(const Chart& chart);

using Reading = std::function<double(const TableData::Row&)>;

/// Reads one of an axis's columns. Empty if the table lacks it.
Reading reading_of(const Table& table, const Chart& chart, const ChartAxis& axis, const std::string& name);

}  // namespace stencilsim::pictures
