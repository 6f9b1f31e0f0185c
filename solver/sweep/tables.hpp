// The CSV files at the top of a sweep's folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/sweep/plan.hpp"

namespace stencilsim::sweep {

inline constexpr const char* index_table = "sweep.csv";

/// A row for each run: its index, the swept values and its status.
void write_index_table(const Destination& destination, const Plan& plan,
                       const std::vector<std::string>& statuses);

std::vector<std::string> read_statuses(const std::filesystem::path& table);
/// Rewrites only the statuses in sweep.csv, which is much quicker than working out the whole table.
void replace_statuses(const Destination& table, const std::vector<std::string>& statuses);

struct StackedTable {
  std::string file;
  /// The columns of all runs together: they differ if, say, the polarization is swept.
  std::vector<std::string> columns;
};

/// The monitors' tables in the folders of the chosen runs.
std::vector<StackedTable> find_tables(const std::filesystem::path& folder, const std::vector<bool>& chosen);

/// Stacks the rows of the chosen runs, each behind its index and its swept values. The runs' folders lie
/// beside the destination.
void write_stacked_table(const Destination& destination, const Plan& plan, const StackedTable& table,
                         const std::vector<bool>& chosen);

}  // namespace stencilsim::sweep
