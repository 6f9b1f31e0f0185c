#include "solver/fdtd/monitors/phasor_picture.hpp"

#include <set>

#include "kernels/core/parallel.hpp"
#include "solver/output/prefixes.hpp"
#include "solver/pictures/maps.hpp"
#include "solver/run/sketches.hpp"

namespace stencilsim::fdtd {
namespace {

/// A map of one row or one column is better read as a curve.
pictures::Panel cut_panel(const pictures::Sketch& sketch, const pictures::Plane& plane) {
  constexpr double margin = 0.05;
  const bool is_row = sketch.y.count == 1;
  const Scale& along = is_row ? sketch.x : sketch.y;
  pictures::Curve curve{{pictures::distinct_colour(0),
                         along.count > 1 ? pictures::Pen::Style::line : pictures::Pen::Style::dots},
                        {}};
  std::array<pictures::Spread, 2> spreads;
  for (int i = 0; i < along.count; ++i) {
    const Point point = curve.points.emplace_back(Point{along.first + i * along.step, plane.values[i]});
    for (const int axis : {0, 1}) spreads[axis].include(point[axis]);
  }
  pictures::Panel panel{.x = {is_row ? "x" : "y", sketch.length_unit},
                        .y = {plane.quantity.name, plane.quantity.unit},
                        .curves = {curve}};
  panel.x.cover(spreads[0]);
  panel.y.cover(spreads[1], margin);
  return panel;
}

/// One field at one frequency, at the points of a sketch.
struct Shown {
  Quantity field;
  /// Names the frequency, in the panels' titles.
  std::string when;
  std::vector<double> real;
  std::vector<double> imaginary;

  [[nodiscard]] pictures::Panel panel(const pictures::Sketch& sketch, bool of_magnitude) const {
    pictures::Plane plane{{of_magnitude ? "|" + field.name + "|" : "Re " + field.name, field.unit}, real};
    for (std::size_t i = 0; of_magnitude && i < real.size(); ++i)
      plane.values[i] = std::hypot(real[i], imaginary[i]);
    const pictures::FieldKind kind =
        of_magnitude ? pictures::FieldKind::magnitude : pictures::FieldKind::wave;
    pictures::Panel made = std::min(sketch.x.count, sketch.y.count) == 1 ? cut_panel(sketch, plane)
                                                                         : field_panel(sketch, plane, kind);
    made.title = plane.quantity.name + when;
    return made;
  }
};

}  // namespace

pictures::Figure phasor_picture(const std::string& title, const OutputSpec& spec, WaveModel& model,
                                const std::vector<Quantity>& fields, const Frequencies& frequencies,
                                const PhasorPlanes& phasors) {
  const Window thinned = pictures::thinned_for_map(phasors.window, pictures::MapSize::one_of_several);
  Team& team = model.fields().grid().team();
  const pictures::Sketch sketch = team.leads() ? phasors.sketch(thinned) : pictures::Sketch{};

  const std::size_t count = frequencies.values.size();
  const Precision precision = spec.precision;
  const Window own = phasors.window.within(phasors.own_rows);
  Window picked = thinned.within(phasors.own_rows);
  picked = {0, picked.y - own.y, picked.stride, picked.points};
  const ChartAxis axis = frequencies.axis(spec);
  const std::vector<double>& given =
      frequencies.wavelengths.empty() ? frequencies.values : frequencies.wavelengths;

  std::vector<Shown> shown;
  for (const std::size_t frequency : std::set<std::size_t>{0, count / 2, count - 1}) {
    const std::span<const std::byte> planes = phasors.at(frequency);
    const auto values_of = [&](std::size_t plane) {
      return joined_rows(team, unpack(planes.subspan(plane * own.points.cells() * bytes_of(precision)),
                                      precision, own.points.width, picked));
    };
    const std::string when = " at " + label_of(axis) + " " + with_unit(given[frequency], axis.unit, 5);
    for (std::size_t field = 0; field < (count == 1 ? fields.size() : 1); ++field)
      shown.push_back({fields[field], when, values_of(2 * field), values_of(2 * field + 1)});
  }

  pictures::Figure figure{.title = title, .columns = 2};
  if (team.leads()) figure.panels.resize(2 * shown.size());
  parallel_for(model.threads(), static_cast<int>(figure.panels.size()),
               [&](int i) { figure.panels[i] = shown[i / 2].panel(sketch, i % 2 == 1); });
  return figure;
}

}  // namespace stencilsim::fdtd
