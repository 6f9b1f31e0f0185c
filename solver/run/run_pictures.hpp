// The pictures in an output folder. Without Cairo there are none.
#pragma once

#include "solver/output/folder.hpp"
#include "solver/run/case.hpp"

namespace stencilsim {

/// The preview, and one for each monitor.
std::vector<std::string> picture_files(const OutputSpec& spec);

using Warn = std::function<void(const std::string&)>;

/// The model's main field as it stands, over the geometry. All ranks call it, and the leader has the folder.
void draw_preview(const Case& job, Model& model, Device& device, Folder* folder, const Warn& warn);

/// From the table's CSV file, if it has one. In a sweep's folder, `keys` are the swept ones.
void draw_plot(const TableFormat& table, Folder& folder, const Warn& warn,
               const std::vector<Quantity>& keys = {});

/// Those of an earlier end would not show what an extended run holds.
void remove_pictures(const OutputSpec& spec, Folder& folder);

}  // namespace stencilsim
