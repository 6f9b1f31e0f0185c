#include "solver/pictures/map_sheets.hpp"

#include <fmt/format.h>

namespace stencilsim::pictures {
namespace {

constexpr Extent strip_tile{240, 240};

/// The side of a square map among this many, so that the sheet is about as large as a screen.
int sheet_side(std::size_t fields) {
  return std::clamp(static_cast<int>(900 / std::sqrt(static_cast<double>(fields))), 140, 400);
}

/// In a model without materials, the points where a field has no value are outside the domain.
Panel panel_in_domain(Sketch sketch, const Plane& field, const ColourBar& bar) {
  if (sketch.areas.empty()) sketch.outline_domain(field);
  return field_panel(sketch, field.values, bar);
}

/// One colour scale for a field in several frames or cuts.
template <class Frame>
ColourBar common_bar(const std::vector<Frame>& frames, std::size_t field, FieldKind kind) {
  std::vector<double> all;
  for (const Frame& frame : frames)
    all.insert(all.end(), frame.fields[field].values.begin(), frame.fields[field].values.end());
  const Quantity& quantity = frames.front().fields[field].quantity;
  return colour_bar_for(all, quantity.name, quantity.unit, kind);
}

}  // namespace

Window thinned_for_sheet(const Window& grid, std::size_t fields) {
  return fields == 1 ? thinned_for_map(grid)
                     : thinned_for_tile(grid, {sheet_side(fields), sheet_side(fields)});
}

Figure field_sheet(const Sketch& sketch, const std::vector<Plane>& fields, FieldKind kind,
                   const std::string& time) {
  const bool is_alone = fields.size() == 1;
  Figure figure{fmt::format("{} at {}", is_alone ? fields.front().quantity.name : "the fields", time)};
  for (const Plane& field : fields) {
    const auto& [name, unit] = field.quantity;
    figure.panels.push_back(
        panel_in_domain(sketch, field, colour_bar_for(field.values, is_alone ? name : "", unit, kind)));
    if (!is_alone) figure.panels.back().title = name;
  }
  if (is_alone) return figure;

  // A wide grid gets tiles that are twice as wide, in fewer columns.
  const auto [from, to] = sketch.shown();
  const int widening = to[0] - from[0] >= 2 * (to[1] - from[1]) ? 2 : 1;
  const auto count = static_cast<int>(fields.size());
  const int rows =
      count <= 3 && widening == 1 ? 1 : static_cast<int>(std::lround(std::sqrt(count * widening * widening)));
  figure.columns = (count + rows - 1) / rows;
  figure.tile = {widening * sheet_side(count), sheet_side(count)};
  figure.share_x();
  figure.share_y();
  return figure;
}

Figure cut_sheet(const std::vector<Cut>& cuts, FieldKind kind, const std::string& time) {
  const std::vector<Plane>& fields = cuts.front().fields;
  const int side = sheet_side(cuts.size() * fields.size());
  Figure figure{.title = fmt::format("{} at {}",
                                     fields.size() == 1 ? fields.front().quantity.name : "the fields", time),
                .columns = static_cast<int>(cuts.size()),
                .tile = Extent{side, side}};
  // All cuts have one scale, so the widest and the highest fill their places.
  std::array<double, 2> size{};
  for (const Cut& cut : cuts) {
    for (int a = 0; a < 2; ++a)
      size[a] = std::max(size[a], cut.sketch.extent()[1][a] - cut.sketch.extent()[0][a]);
  }
  for (std::size_t field = 0; field < fields.size(); ++field) {
    const ColourBar bar = common_bar(cuts, field, kind);
    for (const Cut& cut : cuts) {
      Panel& panel = figure.panels.emplace_back(panel_in_domain(cut.sketch, cut.fields[field], bar));
      const auto [low, high] = cut.sketch.extent();
      panel.fill = {(high[0] - low[0]) / size[0], (high[1] - low[1]) / size[1]};
      if (field == 0) panel.title = cut.place;
      if (&cut != &cuts.back()) panel.bar.reset();
    }
  }
  figure.share_x();
  return figure;
}

std::vector<std::size_t> strip_choice(std::size_t frames) {
  const std::size_t shown = std::min(frames, most_strip_frames);
  std::vector<std::size_t> chosen(shown);
  for (std::size_t i = 1; i < shown; ++i) chosen[i] = (i * (frames - 1) + (shown - 1) / 2) / (shown - 1);
  return chosen;
}

Window thinned_for_strip(const Window& frame) { return thinned_for_tile(frame, strip_tile); }

Figure frame_strip(const Sketch& sketch, const std::vector<StripFrame>& frames, FieldKind kind,
                   std::string title) {
  Figure figure{.title = std::move(title), .columns = static_cast<int>(frames.size()), .tile = strip_tile};
  for (std::size_t field = 0; field < frames.at(0).fields.size(); ++field) {
    const ColourBar bar = common_bar(frames, field, kind);
    for (const StripFrame& frame : frames) {
      Panel& panel = figure.panels.emplace_back(panel_in_domain(sketch, frame.fields[field], bar));
      if (field == 0) panel.title = frame.time;
      if (&frame != &frames.back()) panel.bar.reset();
    }
  }
  figure.share_x();
  figure.share_y();
  return figure;
}

}  // namespace stencilsim::pictures
