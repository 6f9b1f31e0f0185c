#include "solver/run/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

constexpr std::int64_t usual_frames = 51;
constexpr std::size_t usual_bytes = std::size_t{1} << 30;
constexpr std::int64_t max_frames = 1'000'000;

struct Stretch {
  int first;
  Scale scale;
};

/// The points of one axis that the window holds.
Stretch read_stretch(const Value& record, const OutputSpec& spec, int index, double stride) {
  const Axis& axis = spec.mesh.axis(index);
  const auto bound = [&](const char* key, double otherwise) {
    return record[key] ? axis.in_cells(record[key].part(index).number()) - spec.offset : otherwise;
  };
  double low = bound("min", 0);
  double high = bound("max", axis.cells);
  if (low == high && low >= -spec.offset && low <= axis.cells - spec.offset)
    low = high = std::clamp(std::round(low), 0.0, axis.cells - 1.0);
  const double first = std::max(0.0, std::ceil(low));
  const double last = std::min(axis.cells - 1.0, std::floor(high));
  if (first > last) record.fail("has a window, from min to max, that holds no point of the grid");

  return {static_cast<int>(first),
          {static_cast<int>((last - first) / stride) + 1, axis.position(first + spec.offset),
           stride * axis.spacing}};
}

Schedule read_frame_times(Value& snapshots, const FrameFormat& format, const OutputSpec& spec,
                          Diagnostics& diagnostics) {
  const RunEnd end = spec.timeline.end;
  if (std::optional<Schedule> schedule = read_schedule(snapshots, end, diagnostics)) {
    if (schedule->size() > max_frames)
      snapshots.fail(fmt::format("asks for {} frames; the most is {}", schedule->size(), max_frames));
    return *std::move(schedule);
  }
  const auto count = std::clamp<std::int64_t>(static_cast<std::int64_t>(usual_bytes / format.frame_bytes()),
                                              1, usual_frames);
  if (spec.busy_until && *spec.busy_until < end.asked / 2)
    return Schedule::thinning(*spec.busy_until, count, end);
  snapshots.assume("count", std::to_string(count));
  return Schedule::evenly(count, end);
}

}  // namespace

schema::Type field_list(const std::vector<std::string>& fields) {
  const schema::Type field = schema::choice(fields);
  return schema::either({field, schema::list(field, 1)});
}

std::vector<int> fields_named(const Value& name, const OutputSpec& spec) {
  if (const auto family = spec.families.find(name.text()); family != spec.families.end())
    return family->second;
  std::vector<std::string> names;
  for (const Quantity& field : spec.fields) {
    if (field.name == name.text()) return {static_cast<int>(names.size())};
    names.push_back(field.name);
  }
  name.fail(fmt::format("{} is not a field of this case{}", in_quotes(name.text()),
                        suggestion(name.text(), names)));
}

std::vector<int> read_fields(Value& record, const OutputSpec& spec) {
  if (!record["fields"]) {
    std::vector<std::string> names;
    for (const Quantity& field : std::span(spec.fields).first(spec.usual_fields)) names.push_back(field.name);
    names.size() == 1 ? record.assume("fields", names.front()) : record.assume_list("fields", names);
  }
  const Value& list = record["fields"];
  std::vector<int> indices;
  for (const Value& field : list.kind() == Value::Kind::list ? list.items() : std::span(&list, 1)) {
    for (const int index : fields_named(field, spec)) {
      if (std::ranges::count(indices, index) > 0)
        field.fail(fmt::format("lists {} twice", in_quotes(spec.fields[index].name)));
      indices.push_back(index);
    }
  }
  return indices;
}

std::pair<Window, FrameFormat> read_window(const Value& record, const OutputSpec& spec, int stride) {
  for (const char* corner : {"min", "max"}) spec.mesh.check_axes(record[corner]);
  const Stretch x = read_stretch(record, spec, 0, stride);
  const Stretch y = read_stretch(record, spec, 1, stride);
  Window window{x.first, y.first, stride, {x.scale.count, y.scale.count}};
  FrameFormat format{{}, spec.precision, x.scale, y.scale, spec.length_unit, spec.time_unit};
  if (spec.mesh.z) {
    const Stretch z = read_stretch(record, spec, 2, stride);
    format.z = z.scale;
    const int plane = spec.mesh.plane_rows();
    window = {x.first, z.first * plane + y.first, stride, {x.scale.count, format.rows()}, y.scale.count,
              plane};
  }
  return {window, format};
}

schema::Key snapshots_key(const schema::Type& fields, const std::string& usual) {
  using namespace schema;
  const Type corner = for_each_axis(number(dimension::length, {.may_be_infinite = true}));
  const Keys own{
      optional("fields", fields, "The fields that each frame holds. The default is " + usual + "."),
      optional("min", corner, "The lowest corner of the window that the frames cover."),
      optional("max", corner,
               "The highest corner of the window that the frames cover. Along an axis on which it equals "
               "min, the frames hold the nearest plane."),
      with_default("stride", integer(1, longest_side), "1",
                   "The frames keep every n-th point along each axis."),
      with_default("compress", boolean(), "false", "Compresses the frames with deflate, which is slow.")};
  return with_default("snapshots", or_none(record(schedule_keys() + own)), "{}",
                      "The frames of the fields to store. The default is 51, or fewer if they would pass 1 "
                      "GiB, and none in a sweep.");
}

std::optional<SnapshotPlan> read_snapshots(Value& snapshots, const OutputSpec& spec,
                                           Diagnostics& diagnostics) {
  if (snapshots.is("none")) return std::nullopt;
  auto [window, format] = read_window(snapshots, spec, static_cast<int>(snapshots["stride"].integer()));
  format.compress = snapshots["compress"].flag();
  const std::vector<int> fields = read_fields(snapshots, spec);
  for (const int field : fields) format.fields.push_back(spec.fields[field]);
  Schedule schedule = read_frame_times(snapshots, format, spec, diagnostics);
  if (schedule.size() == 0) return std::nullopt;
  return SnapshotPlan{std::move(schedule), window, fields, format};
}

}  // namespace stencilsim
