#include "solver/run/run_pictures.hpp"

#include <fmt/format.h>

#include "kernels/core/parallel.hpp"
#include "solver/output/prefixes.hpp"
#include "solver/pictures/maps.hpp"
#include "solver/pictures/plots.hpp"
#include "solver/run/sketches.hpp"

namespace stencilsim {
namespace {

std::vector<std::string> all_pictures(const OutputSpec& spec) {
  std::vector<std::string> files{file_names::preview};
  for (const TableFormat& table : spec.tables) files.push_back(table.picture());
  return files;
}

}  // namespace

std::vector<std::string> picture_files(const OutputSpec& spec) {
  return pictures::can_draw() ? all_pictures(spec) : std::vector<std::string>{};
}

std::optional<Picture> preview_of(const Case& job, Model& model, Device& device) {
  if (!pictures::can_draw()) return std::nullopt;
  const OutputSpec& spec = job.problem->output_spec();
  const Window window = map_window(spec).within(model.own_rows());
  const std::unique_ptr<Transfer> transfer =
      device.make_transfer(window.points.cells() * bytes_of(spec.precision));
  model.pack(0, window, transfer->device_data());
  transfer->start();
  pictures::Plane field{spec.fields.front(),
                        joined_rows(device.team(), unpack(transfer->wait(), spec.precision,
                                                          window.points.width, {.points = window.points}))};
  if (!device.team().leads()) return std::nullopt;

  pictures::Sketch sketch = sketch_of(*job.problem, job.values);
  if (sketch.areas.empty()) sketch.outline_domain(field);
  const std::string title =
      fmt::format("{} at t = {}", field.quantity.name, with_unit(model.counters().time, spec.time_unit, 5));
  const pictures::FieldKind kind = spec.has_waves ? pictures::FieldKind::wave : pictures::FieldKind::plain;
  return Picture{file_names::preview, [title, kind, under = std::move(sketch), shown = std::move(field)] {
                   pictures::Figure figure{title};
                   figure.panels.push_back(field_panel(under, shown, kind));
                   return figure;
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
    if (!folder.has(picture.file) || folder.holds(picture.file)) return false;
    warn(warning_at({}, fmt::format("{} is not drawn, since a file of yours has taken that name",
                                    (folder.path() / picture.file).string())));
    return true;
  });
  parallel_for(threads, static_cast<int>(wanted.size()),
               [&](int i) { draw(wanted[i].figure(), folder.claim(wanted[i].file)); });
}

void remove_pictures(const OutputSpec& spec, Folder& folder) {
  for (const std::string& name : all_pictures(spec)) folder.remove(name);
}

}  // namespace stencilsim
