// The pictures in an output folder. Without Cairo there are none.
#pragma once

#include "solver/output/folder.hpp"
#include "solver/output/table_data.hpp"
#include "solver/run/case.hpp"
#include "solver/run/request.hpp"

namespace stencilsim {

/// The names of the pictures that a run draws: the preview, and one for each monitor.
std::vector<std::string> picture_files(const OutputSpec& spec);

/// Draws the model's main field over the geometry. All ranks call it, and only the leader has a folder.
void draw_preview(const Case& job, Model& model, Device& device, Folder* folder, const Tell& warn);

/// False if the monitor has no table, or this build cannot draw.
bool has_plot(const TableFormat& format);

/// Draws a table that has_plot(). In a sweep's folder, `keys` are the swept ones.
void draw_plot(const TableData& data, const TableFormat& format, Folder& folder, const Tell& warn,
               const std::vector<Quantity>& keys = {});

/// Removes the pictures of an earlier end, which would not show what an extended run holds.
void remove_pictures(const OutputSpec& spec, Folder& folder);

}  // namespace stencilsim
