// The ways to show a table, among which plot_of() chooses. Each adds its panels to a figure.
#pragma once

#include "solver/pictures/family.hpp"

namespace stencilsim::pictures {

/// The room around the values of a plot, as a fraction of its axis.
inline constexpr double plot_margin = 0.05;

/// Each column of the chart's panels against x.
void plot_curves(const Table& table, const Chart& chart, const Variable& x, std::vector<Variable> family,
                 Figure& figure);

/// Like plot_curves(), for a sweep over the seed. A curve is the mean of the runs that differ only in their
/// seed, within a band of one standard deviation.
void plot_ensembles(const Table& table, const Chart& chart, const Variable& x, std::vector<Variable> family,
                    Figure& figure);

/// Traces side by side along the key, with their time running down: a radar's B-scan.
void plot_scan(const Table& table, const Chart& chart, const Variable& time, const Variable& key,
               Figure& figure);

/// The modes of one run, as stems.
void plot_modes(const Table& table, const Chart& chart, const Variable& frequency, Figure& figure);

/// The modes' frequencies against the last of the keys: a band diagram.
void plot_bands(const Table& table, const Chart& chart, const Variable& frequency, std::vector<Variable> keys,
                Figure& figure);

/// A panel for each of the chart's columns.
std::vector<ChartAxis> one_column_each(const std::vector<ChartAxis>& panels);

/// The variable's ruler, with room for dots at its ends.
Ruler padded_ruler(const Variable& variable);

}  // namespace stencilsim::pictures
