#include "solver/run/run_pictures.hpp"

#include <fmt/format.h>

#include <numeric>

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

std::string place_in_words(int axis, double position, const std::string& unit) {
  return fmt::format("{} = {}", axis_names[axis], with_unit(position, unit, 5));
}

/// Gathers a window of each of the first fields at the leader.
std::vector<pictures::Plane> fetch_planes(const OutputSpec& spec, int fields, const Window& window,
                                          Model& model, Device& device) {
  const Window own = window.within(model.own_rows());
  const std::unique_ptr<Transfer> transfer =
      device.make_transfer(own.points.cells() * bytes_of(spec.precision));
  std::vector<pictures::Plane> planes;
  for (int field = 0; field < fields; ++field) {
    model.pack(field, own, transfer->device_data());
    transfer->start();
    planes.push_back(
        {spec.fields[field], joined_rows(device.team(), unpack(transfer->wait(), spec.precision,
                                                               own.points.width, {.points = own.points}))});
  }
  return planes;
}

std::optional<Picture> preview_of_volume(const OutputSpec& spec, Model& model, Device& device) {
  constexpr int most_fields = 8;
  const int fields = std::min(spec.usual_fields, most_fields);
  std::vector<pictures::Cut> cuts;
  for (const int across : {2, 1, 0}) {
    const auto [x, y] = axes_across(across);
    const Window thinned = pictures::thinned_for_sheet(
        {.points = {spec.mesh.axis(x).cells, spec.mesh.axis(y).cells}}, std::size_t{3} * fields);
    const auto scale = [&](int a, int count) {
      return Scale{count, spec.mesh.axis(a).position(spec.offset),
                   thinned.stride * spec.mesh.axis(a).spacing};
    };
    const int middle = spec.mesh.axis(across).cells / 2;
    cuts.push_back(
        {place_in_words(across, spec.mesh.axis(across).position(middle + spec.offset), spec.length_unit),
         {.x = scale(x, thinned.points.width),
          .y = scale(y, thinned.points.height),
          .length_unit = spec.length_unit,
          .axis_names = {axis_names[x], axis_names[y]}},
         fetch_planes(spec, fields, middle_plane(spec.mesh, across, thinned.stride), model, device)});
  }
  if (!device.team().leads()) return std::nullopt;
  return Picture{file_names::preview, [shown = std::move(cuts), kind = field_kind(spec),
                                       time = time_in_words(model.counters().time, spec)] {
                   return cut_sheet(shown, kind, time);
                 }};
}

/// The frames in a folder. The user may have deleted some, to make room on a full disk, or changed them. That
/// must not fail a finished run.
class StoredFrames {
 public:
  StoredFrames(const Case& job, const Folder& folder, std::span<const double> times, std::size_t most_fields)
      : job_(job), plan_(job.snapshots.value()), folder_(folder), times_(times), format_(plan_.format) {
    format_.fields.resize(std::min(most_fields, format_.fields.size()));
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!std::isnan(times[i]) && folder.has(file_names::frame(i))) numbers_.push_back(i);
    }
  }

  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  [[nodiscard]] Window whole() const {
    const auto [x, y] = axes_across(thinnest_axis(format_));
    return {.points = {scale_along(x).count, scale_along(y).count}};
  }

  /// Where a volume is cut, in words. Empty for a 2D grid.
  [[nodiscard]] std::string place() const {
    const int across = thinnest_axis(format_);
    return format_.z ? " at " + place_in_words(across, scale_along(across).at(scale_along(across).count / 2),
                                               format_.length_unit)
                     : "";
  }

  [[nodiscard]] std::optional<pictures::StripFrame> read(std::size_t index, const Window& window) const {
    pictures::StripFrame frame{time_in_words(times_[numbers_[index]], job_.problem->output_spec()), {}};
    try {
      for (std::vector<double>& plane :
           read_frame_window(folder_.path() / file_names::frame(numbers_[index]), format_, window))
        frame.fields.push_back({format_.fields[frame.fields.size()], std::move(plane)});
    } catch (const OutputError&) {
      return std::nullopt;
    }
    return frame;
  }

  /// The materials under a window of the frames.
  [[nodiscard]] pictures::Sketch sketch(const Window& window) const {
    if (format_.z) {
      const auto scale = [&](int a, int count) {
        return Scale{count, scale_along(a).first, window.stride * scale_along(a).step};
      };
      const auto [x, y] = axes_across(thinnest_axis(format_));
      return {.x = scale(x, window.points.width),
              .y = scale(y, window.points.height),
              .length_unit = format_.length_unit,
              .axis_names = {axis_names[x], axis_names[y]}};
    }
    const Window in_grid{plan_.window.x, plan_.window.y, plan_.window.stride * window.stride, window.points};
    pictures::Sketch sketch = blank_sketch(job_.problem->output_spec(), in_grid);
    job_.problem->sketch_materials(in_grid, sketch);
    return sketch;
  }

 private:
  [[nodiscard]] Scale scale_along(int a) const {
    return a == 0 ? format_.x : a == 1 ? format_.y : format_.z.value_or(Scale{});
  }

  const Case& job_;
  const SnapshotPlan& plan_;
  const Folder& folder_;
  std::span<const double> times_;
  FrameFormat format_;
  std::vector<std::size_t> numbers_;
};

/// The last frame with at least half of the strongest one's intensity: its pulse has gone far, but not left.
std::optional<std::size_t> last_strong_frame(const StoredFrames& frames) {
  constexpr std::size_t most_read = 64;
  const Window coarse = pictures::thinned_for_tile(frames.whole(), {48, 48});
  std::optional<std::size_t> found;
  double strongest = 0;
  for (std::size_t i = 0; i < frames.size(); i += 1 + frames.size() / most_read) {
    const std::optional<pictures::StripFrame> frame = frames.read(i, coarse);
    if (!frame) continue;
    const std::vector<double>& values = frame->fields.front().values;
    const double intensity = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    strongest = std::max(strongest, intensity);
    if (intensity > strongest / 2) found = i;
  }
  return found;
}

}  // namespace

std::vector<std::string> picture_files(const OutputSpec& spec) {
  return pictures::can_draw() ? all_pictures(spec) : std::vector<std::string>{};
}

std::optional<Picture> preview_of(const Case& job, Model& model, Device& device) {
  if (!pictures::can_draw()) return std::nullopt;
  const OutputSpec& spec = job.problem->output_spec();
  if (spec.mesh.z) return preview_of_volume(spec, model, device);
  const Window whole = pictures::thinned_for_sheet({0, 0, 1, spec.mesh.extent()}, spec.usual_fields);
  std::vector<pictures::Plane> fields = fetch_planes(spec, spec.usual_fields, whole, model, device);
  if (!device.team().leads()) return std::nullopt;
  return Picture{file_names::preview, [sketch = sketch_of(*job.problem, job.values, whole),
                                       shown = std::move(fields), kind = field_kind(spec),
                                       time = time_in_words(model.counters().time, spec) +
                                              (model.has_ended_early() ? ", after it has faded" : "")] {
                   return field_sheet(sketch, shown, kind, time);
                 }};
}

std::optional<Picture> preview_of_pulse(const Case& job, const Folder& folder,
                                        std::span<const double> times) {
  if (!pictures::can_draw() || !job.snapshots) return std::nullopt;
  const StoredFrames frames(job, folder, times, 1);
  const Window window = pictures::thinned_for_map(frames.whole());
  const std::optional<std::size_t> index = last_strong_frame(frames);
  // The very last frame is from after the end.
  std::optional<pictures::StripFrame> frame =
      index && *index + 1 < frames.size() ? frames.read(*index, window) : std::nullopt;
  if (!frame) return std::nullopt;
  return Picture{file_names::preview, [under = frames.sketch(window), shown = *std::move(frame)] {
                   return field_sheet(under, shown.fields, pictures::FieldKind::wave, shown.time);
                 }};
}

std::optional<Picture> strip_of(const Case& job, const Folder& folder, std::span<const double> times) {
  if (!pictures::can_draw() || !job.snapshots) return std::nullopt;
  std::string title = "snapshots";
  if (const std::size_t fields = job.snapshots->fields.size(); fields > pictures::most_strip_fields)
    title += fmt::format(" of the first {} of {} fields", pictures::most_strip_fields, fields);
  const StoredFrames stored(job, folder, times, pictures::most_strip_fields);
  title += stored.place();
  const Window window = pictures::thinned_for_strip(stored.whole());
  std::vector<pictures::StripFrame> frames;
  for (const std::size_t index : pictures::strip_choice(stored.size())) {
    if (std::optional<pictures::StripFrame> frame = stored.read(index, window))
      frames.push_back(*std::move(frame));
  }
  if (frames.empty()) return std::nullopt;
  return Picture{file_names::strip, [under = stored.sketch(window), shown = std::move(frames),
                                     kind = field_kind(job.problem->output_spec()),
                                     title] { return frame_strip(under, shown, kind, title); }};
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
