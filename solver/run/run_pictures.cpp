#include "solver/run/run_pictures.hpp"

#include <fmt/format.h>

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

/// A picture is not worth failing a run for.
void draw_unless_taken(const pictures::Figure& figure, const std::string& name, Folder& folder,
                       const Tell& warn) {
  if (!folder.has(name) || folder.holds(name)) return draw(figure, folder.claim(name));
  warn(warning_at({}, fmt::format("{} is not drawn, since a file of yours has taken that name",
                                  (folder.path() / name).string())));
}

}  // namespace

std::vector<std::string> picture_files(const OutputSpec& spec) {
  return pictures::can_draw() ? all_pictures(spec) : std::vector<std::string>{};
}

void draw_preview(const Case& job, Model& model, Device& device, Folder* folder, const Tell& warn) {
  if (!pictures::can_draw()) return;
  const OutputSpec& spec = job.problem->output_spec();
  const Window window = map_window(spec).within(model.own_rows());
  const std::unique_ptr<Transfer> transfer =
      device.make_transfer(window.points.cells() * bytes_of(spec.precision));
  model.pack(0, window, transfer->device_data());
  transfer->start();
  const pictures::Plane field{spec.fields.front(), device.team().joined<double>(unpack(
                                                       transfer->wait(), spec.precision, window.points.width,
                                                       {.points = window.points}))};
  if (folder == nullptr) return;

  pictures::Sketch sketch = sketch_of(*job.problem, job.values);
  if (sketch.areas.empty()) sketch.outline_domain(field);
  pictures::Figure figure{
      fmt::format("{} at t = {}", field.quantity.name, with_unit(model.counters().time, spec.time_unit, 5))};
  figure.panels.push_back(
      field_panel(sketch, field, spec.has_waves ? pictures::FieldKind::wave : pictures::FieldKind::plain));
  draw_unless_taken(figure, file_names::preview, *folder, warn);
}

bool has_plot(const TableFormat& format) { return pictures::can_draw() && !format.columns.empty(); }

void draw_plot(const TableData& data, const TableFormat& format, Folder& folder, const Tell& warn,
               const std::vector<Quantity>& keys) {
  draw_unless_taken(pictures::plot_of(data, format.name, format.chart, keys), format.picture(), folder, warn);
}

void remove_pictures(const OutputSpec& spec, Folder& folder) {
  for (const std::string& name : all_pictures(spec)) folder.remove(name);
}

}  // namespace stencilsim
