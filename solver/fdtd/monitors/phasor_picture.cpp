#include "solver/fdtd/monitors/phasor_picture.hpp"

#include <set>

#include "solver/fdtd/space/sketch.hpp"
#include "solver/output/prefixes.hpp"
#include "solver/pictures/maps.hpp"
#include "solver/run/sketches.hpp"

namespace stencilsim::fdtd {

pictures::Figure phasor_picture(const std::string& title, const Study& study, WaveModel& model,
                                const Window& window, const std::vector<Quantity>& fields,
                                const Frequencies& frequencies, std::span<const std::byte> phasors) {
  const Window thinned = pictures::thinned_for_map(window);
  pictures::Sketch sketch = blank_sketch(study.spec, thinned);
  Team& team = model.fields().grid().team();
  if (team.leads()) sketch_space(study.space(), thinned, sketch);

  const std::size_t count = frequencies.values.size();
  const Precision precision = study.spec.precision;
  const Window own = window.within(model.own_rows());
  Window picked = thinned.within(model.own_rows());
  picked = {0, picked.y - own.y, picked.stride, picked.points};
  const auto values_of = [&](std::size_t part, std::size_t frequency) {
    return team.joined<double>(
        unpack(phasors.subspan((part * count + frequency) * own.points.cells() * bytes_of(precision)),
               precision, own.points.width, picked));
  };
  const ChartAxis axis = frequencies.axis(study.spec);
  const std::vector<double>& given =
      frequencies.wavelengths.empty() ? frequencies.values : frequencies.wavelengths;

  pictures::Figure figure{.title = title, .columns = 2};
  for (const std::size_t frequency : std::set<std::size_t>{0, count / 2, count - 1}) {
    for (std::size_t field = 0; field < (count == 1 ? fields.size() : 1); ++field) {
      const auto& [name, unit] = fields[field];
      const pictures::Plane real{{"Re " + name, unit}, values_of(2 * field, frequency)};
      pictures::Plane magnitude{{"|" + name + "|", unit}, values_of(2 * field + 1, frequency)};
      if (!team.leads()) continue;
      for (std::size_t i = 0; i < real.values.size(); ++i)
        magnitude.values[i] = std::hypot(real.values[i], magnitude.values[i]);
      const auto add_panel = [&](const pictures::Plane& plane, pictures::FieldKind kind) {
        figure.panels.push_back(field_panel(sketch, plane, kind));
        figure.panels.back().title =
            plane.quantity.name + " at " + label_of(axis) + " " + with_unit(given[frequency], axis.unit, 5);
      };
      add_panel(real, pictures::FieldKind::wave);
      add_panel(magnitude, pictures::FieldKind::magnitude);
    }
  }
  return figure;
}

}  // namespace stencilsim::fdtd
