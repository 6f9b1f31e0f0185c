// The pictures in an output folder. Without Cairo there are none.
#pragma once

#include "solver/output/folder.hpp"
#include "solver/output/table_data.hpp"
#include "solver/pictures/figure.hpp"
#include "solver/run/case.hpp"
#include "solver/run/request.hpp"

namespace stencilsim {

/// The names of the pictures that every run draws: the preview, and one for each monitor.
std::vector<std::string> picture_files(const OutputSpec& spec);

/// A picture that is yet to be drawn. Any thread may make its figure.
struct Picture {
  std::string file;
  std::function<pictures::Figure()> figure;
};

/// The model's own fields over the geometry. All ranks call it. Only the leader gets a picture, and only in a
/// build that can draw.
std::optional<Picture> preview_of(const Case& job, Model& model, Device& device);

/// The preview of a run whose waves have faded: a frame from before that, if it has stored one at these
/// times.
std::optional<Picture> preview_of_pulse(const Case& job, const Folder& folder, std::span<const double> times);

/// A few of the frames that a run has stored at these times, side by side. They are read back from the
/// folder, so a resumed run gives the same picture. There is none if no frame can be read, or this build
/// cannot draw.
std::optional<Picture> strip_of(const Case& job, const Folder& folder, std::span<const double> times);

/// False if the monitor has no table, or this build cannot draw.
bool has_plot(const TableFormat& format);

/// The plot of a table that has_plot(). In a sweep's folder, `keys` are the swept ones.
Picture picture_of(const std::shared_ptr<const TableData>& data, const TableFormat& format,
                   const std::vector<Quantity>& keys = {});

/// Draws pictures side by side. One whose name a file of the user's has taken is left out, with a warning.
void draw_into(Folder& folder, std::vector<Picture> wanted, int threads, const Tell& warn);

/// Removes the pictures of an earlier end, which would not show what an extended run holds.
void remove_pictures(const OutputSpec& spec, Folder& folder);

}  // namespace stencilsim
