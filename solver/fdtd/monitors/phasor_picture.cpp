#include "solver/fdtd/monitors/phasor_picture.hpp"

#include <set>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/space/sketch.hpp"
#include "solver/output/prefixes.hpp"
#include "solver/pictures/maps.hpp"
#include "solver/run/sketches.hpp"

namespace stencilsim::fdtd {
namespace {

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
    pictures::Panel made =
        field_panel(sketch, plane, of_magnitude ? pictures::FieldKind::magnitude : pictures::FieldKind::wave);
    made.title = plane.quantity.name + when;
    return made;
  }
};

}  // namespace

pictures::Figure phasor_picture(const std::string& title, const Study& study, WaveModel& model,
                                const Window& window, const std::vector<Quantity>& fields,
                                const Frequencies& frequencies, MapPhasors& phasors) {
  const Window thinned = pictures::thinned_for_map(window, pictures::MapSize::one_of_several);
  pictures::Sketch sketch = blank_sketch(study.spec, thinned);
  Team& team = model.fields().grid().team();
  if (team.leads()) sketch_space(study.space(), thinned, sketch);

  const std::size_t count = frequencies.values.size();
  const Precision precision = study.spec.precision;
  const Window own = window.within(model.own_rows());
  Window picked = thinned.within(model.own_rows());
  picked = {0, picked.y - own.y, picked.stride, picked.points};
  const ChartAxis axis = frequencies.axis(study.spec);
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
