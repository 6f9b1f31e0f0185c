#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/power_scale.hpp"
#include "solver/fdtd/monitors/surface.hpp"

namespace stencilsim::fdtd {
namespace {

Surface read_surface(const Value& monitor, const Space& space) {
  if (monitor["from"] && monitor["to"] && !monitor["min"] && !monitor["max"])
    return {read_section(monitor, space.mesh()), space};
  if (monitor["min"] && monitor["max"] && !monitor["from"] && !monitor["to"])
    return {read_box(monitor, space.mesh()), space};
  monitor.fail("needs either from and to, or min and max");
}

MonitorPlan<WaveModel> read_flux(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Surface surface = read_surface(monitor, study.space());
  surface.check(monitor, study, diagnostics);
  const Spectrum spectrum(monitor, study, diagnostics);
  const PowerScale scale(monitor["relative_to"], study);
  const int request = surface.record(spectrum, study.main);
  const auto measure = [=](WaveModel& model) {
    Findings ignored;
    const std::vector<double> divisors = scale.divisors(spectrum, model, ignored);
    Measurands::Table table;
    for (const Observable& power : surface.powers(spectrum, request, model))
      table.push_back(
          {real_part_of(Amplitude{power.value, power.slopes} / Amplitude{divisors[table.size()]})});
    return table;
  };
  study.measurands[monitor["name"].text()] = {{request}, {"power"}, measure};
  return concluded<WaveModel>(
             spectrum.frequencies().columns({"power"}),
             [=](WaveModel& model) {
               Findings findings = spectrum.begin_findings(model, {request});
               const std::vector<Surface::Phasors> phasors = surface.phasors(spectrum, request, model);
               const std::vector<double> divisors = scale.divisors(spectrum, model, findings);
               for (std::size_t f = 0; f < spectrum.size(); ++f)
                 spectrum.frequencies().add_row(f, {surface.power(phasors[f]) / divisors[f]}, findings.rows);
               return findings;
             })
      .with_rows(static_cast<double>(spectrum.size()))
      .shown_as({Chart::Kind::spectrum,
                 spectrum.frequencies().axis(study.spec),
                 {{{"power"}, scale.unit(study.spec)}}});
}

}  // namespace

WaveMonitorKind flux_kind() {
  using namespace schema;
  return {variant("flux",
                  section_keys(Key::Presence::optional) + box_keys(Key::Presence::optional) +
                      frequencies_keys() + Keys{relative_to_key()},
                  "Measures the power through a line toward +x or +y, or out of a box."),
          read_flux};
}

}  // namespace stencilsim::fdtd
