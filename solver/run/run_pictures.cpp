#include "solver/run/run_pictures.hpp"

#include <fmt/format.h>

#include "kernels/core/parallel.hpp"
#include "solver/output/frame_reader.hpp"
#include "solver/output/prefixes.hpp"
#include "solver/pictures/map_sheets.hpp"
#include "solver/pictures/plots.hpp"
#include "solver/run/sketches.hpp"

namespace stencilsim {
namespace {

std::vector<std::string> all_pictures(const OutputSpec& spec) {
  std::vector<std::string> files{file_names::preview};
  for (const TableFormat& table : spec.tables) files.push_back(table.picture());
  return files;
}

pictures::FieldKind field_kind(const OutputSpec& spec) {
  return spec.has_waves ? pictures::FieldKind::wave : pictures::FieldKind::plain;
}

std::string time_in_words(double time, const OutputSpec& spec) {
  return "t = " + with_unit(time, spec.time_unit, 5);
}

std::vector<pictures::StripFrame> read_strip_frames(const Folder& folder, std::span<const double> times,
                                                    const FrameFormat& format, const Window& window,
                                                    const OutputSpec& spec) {
  // The user may have deleted some frames, to make room on a full disk.
  std::vector<std::size_t> present;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isnan(times[i]) && folder.has(file_names::frame(i))) present.push_back(i);
  }
  std::vector<pictures::StripFrame> frames;
  for (const std::size_t choice : pictures::strip_choice(present.size())) {
    const std::size_t number = present[choice];
    std::vector<std::vector<double>> planes;
    try {
      planes = read_frame_window(folder.path() / file_names::frame(number), format, window);
    } catch (const OutputError&) {
      continue;  // A frame that the user has changed must not fail a finished run.
    }
    frames.push_back({time_in_words(times[number], spec), {}});
    for (std::size_t i = 0; i < planes.size(); ++i)
      frames.back().fields.push_back({format.fields[i], std::move(planes[i])});
  }
  return frames;
}

}  // namespace

std::vector<std::string> picture_files(const OutputSpec& spec) {
  return pictures::can_draw() ? all_pictures(spec) : std::vector<std::string>{};
}

std::optional<Picture> preview_of(const Case& job, Model& model, Device& device) {
  if (!pictures::can_draw()) return std::nullopt;
  const OutputSpec& spec = job.problem->output_spec();
  const Window whole = pictures::thinned_for_sheet({0, 0, 1, spec.mesh.extent()}, spec.usual_fields);
  const Window own = whole.within(model.own_rows());
  const std::unique_ptr<Transfer> transfer =
      device.make_transfer(own.points.cells() * bytes_of(spec.precision));
  std::vector<pictures::Plane> fields;
  for (int field = 0; field < spec.usual_fields; ++field) {
    model.pack(field, own, transfer->device_data());
    transfer->start();
    fields.push_back(
        {spec.fields[field], joined_rows(device.team(), unpack(transfer->wait(), spec.precision,
                                                               own.points.width, {.points = own.points}))});
  }
  if (!device.team().leads()) return std::nullopt;
  return Picture{file_names::preview,
                 [sketch = sketch_of(*job.problem, job.values, whole), shown = std::move(fields),
                  kind = field_kind(spec), time = time_in_words(model.counters().time, spec)] {
                   return field_sheet(sketch, shown, kind, time);
                 }};
}

std::optional<Picture> strip_of(const Case& job, const Folder& folder, std::span<const double> times) {
  if (!pictures::can_draw() || !job.snapshots) return std::nullopt;
  const OutputSpec& spec = job.problem->output_spec();
  const Window& stored = job.snapshots->window;
  const Window in_frame = pictures::thinned_for_strip({.points = stored.points});
  FrameFormat format = job.snapshots->format;
  std::string title = "snapshots";
  if (format.fields.size() > pictures::most_strip_fields) {
    title += fmt::format(" of the first {} of {} fields", pictures::most_strip_fields, format.fields.size());
    format.fields.resize(pictures::most_strip_fields);
  }
  std::vector<pictures::StripFrame> frames = read_strip_frames(folder, times, format, in_frame, spec);
  if (frames.empty()) return std::nullopt;

  const Window in_grid{stored.x, stored.y, stored.stride * in_frame.stride, in_frame.points};
  pictures::Sketch sketch = blank_sketch(spec, in_grid);
  job.problem->sketch_materials(in_grid, sketch);
  return Picture{file_names::strip,
                 [under = std::move(sketch), shown = std::move(frames), kind = field_kind(spec), title] {
                   return frame_strip(under, shown, kind, title);
                 }};
}

bool has_plot(const TableFormat& format) { return pictures::can_draw() && !format.columns.empty(); }

Picture picture_of(const std::shared_ptr<const TableData>& data, const TableFormat& format,
                   const std::vector<Quantity>& keys) {
  return {format.picture(), [=] { return pictures::plot_of(*data, format.name, format.chart, keys); }};
}

void draw_into(Folder& folder, std::vector<Picture> wanted, int threads, const Tell& warn) {
  // A picture is not worth failing a run for.
  std::erase_if(wanted, [&](const Picture& picture) {
    if (folder.may_write(picture.file)) return false;
    warn(warning_at({}, fmt::format("{} is not drawn, since a file of yours has taken that name",
                                    (folder.path() / picture.file).string())));
    return true;
  });
  parallel_for(threads, static_cast<int>(wanted.size()),
               [&](int i) { draw(wanted[i].figure(), folder.claim(wanted[i].file)); });
}

void remove_pictures(const OutputSpec& spec, Folder& folder) {
  for (const std::string& name : all_pictures(spec)) folder.remove(name);
  folder.remove(file_names::strip);
}

}  // namespace stencilsim
