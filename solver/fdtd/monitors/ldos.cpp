// The Purcell factor. The unbounded medium is taken on the same grid, so most of the grid's error cancels.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/spectrum.hpp"

namespace stencilsim::fdtd {
namespace {

/// The error of a smaller Purcell factor is measured against this value.
constexpr double small_purcell_factor = 0.1;

/// The medium at the emitter, without the average with its neighbours. In a design it is the first material.
Medium own_medium(const Emitter& emitter, const Study& study) {
  const Space& space = study.space();
  if (study.design && study.design->contains(emitter.position)) {
    const Label label = study.design->first_material();
    const Material& first = space.materials.materials()[label];
    return {{first.epsilon, first.conductivity, first.mu}, label, &first};
  }
  const WeightedPoint nearest = space.grid.nearest(space.main(), emitter.position);
  Medium medium = space.medium({&space.main(), nearest.x, nearest.y});
  const Material& material = *medium.material;
  medium.epsilon = material.graded ? medium.epsilon : material.epsilon;
  medium.mu = material.mu;
  if (material.graded.has_response()) return medium;
  medium.conductivity = material.conductivity;
  medium.poles = material.poles;
  return medium;
}

/// A current between two points drives a wave a little less than one on a point.
double sharing_factor(const Emitter& emitter, Point wave_vector, const Mesh& mesh) {
  double factor = 1;
  for (int a = 0; a < 2; ++a) {
    const double at = mesh.axes[a].in_cells(emitter.position[a]) - offset_of(emitter.component->lattice[a]);
    const double far_share = at - std::floor(at);
    factor *= std::norm(1 - far_share + std::polar(far_share, wave_vector[a] * mesh.axes[a].spacing));
  }
  return factor;
}

/// The power of a unit current in its own material, unbounded: a sum over the plane waves of that frequency.
double free_power(const Value& monitor, const Emitter& emitter, const Medium& medium, double frequency,
                  const Space& space) {
  constexpr int directions = 64;
  const Mesh& mesh = space.mesh();
  const double epsilon = space.vacuum.permittivity() * medium.permittivity(frequency, space.vacuum).real();
  const double mu = space.vacuum.permeability * medium.mu;
  if (space.materials.is_metal(medium.label) || epsilon <= 0)
    monitor.fail(fmt::format("has its source in a material that carries no wave at the frequency {}",
                             frequency_in_words(frequency, space.vacuum)));
  const double omega = grid_omega(frequency, space.clock.step);
  const double wavenumber = omega * std::sqrt(epsilon * mu);
  if (!is_carried(wavenumber, mesh))
    monitor.fail(fmt::format("has too few cells per wavelength at the frequency {}",
                             frequency_in_words(frequency, space.vacuum)));

  double sum = 0;
  for (int i = 0; i < directions; ++i) {
    const Point heading = direction(180.0 * (i + 0.5) / directions);
    const double k = true_wavenumber(wavenumber, heading, mesh);
    const Point wave_vector{k * heading[0], k * heading[1]};
    double slope = 0;
    for (int a = 0; a < 2; ++a) slope += heading[a] * differenced(2 * wave_vector[a], mesh.axes[a].spacing);
    // A current in the plane drives the waves that cross it.
    const int across = 1 - emitter.component->direction;
    const double coupling =
        across < 0 ? 1 : differenced(wave_vector[across], mesh.axes[across].spacing) / wavenumber;
    sum += coupling * coupling * sharing_factor(emitter, wave_vector, mesh) * k / slope;
  }
  return omega * (emitter.component->is_electric ? mu : epsilon) / 4 * sum / directions;
}

void check_losses(const Value& monitor, const Medium& medium, const Spectrum& spectrum, const Vacuum& vacuum,
                  Diagnostics& diagnostics) {
  const auto is_lossy = [&](double frequency) {
    const std::complex<double> epsilon = medium.permittivity(frequency, vacuum);
    return epsilon.imag() > 1e-4 * epsilon.real();
  };
  if (std::ranges::any_of(spectrum.frequencies().values, is_lossy)) {
    monitor.warn(diagnostics,
                 "has its source in a lossy material: the power then includes what is absorbed right "
                 "beside it, which depends on the spacing, and is divided by that without losses");
  }
}

/// Only the field in phase with the current does work. The reactive part can be a hundred times larger, and
/// must not hide an error.
int record_work(const Emitter& emitter, const Spectrum& spectrum, const std::vector<double>& unbounded,
                Setup& setup) {
  const Space& space = setup.space;
  SpectrumRequest request = spectrum.request({{{0, 1}}});
  request.channels = {setup.recording.channel_at(*emitter.component, emitter.position, space.grid)};
  std::vector<std::complex<double>> to_purcell;
  for (std::size_t f = 0; f < spectrum.size(); ++f)
    to_purcell.push_back(spectrum.factor(*emitter.component, f, 2 * emitter.amplitude * unbounded[f], space));
  // A power that is linear in the field has half the error of one that is its square.
  request.gauging.size = [=](std::size_t f, std::complex<double> field) {
    return 2 * std::max(std::abs((field * to_purcell[f]).real()), small_purcell_factor) /
           std::abs(to_purcell[f]);
  };
  return setup.recording.add_spectrum(std::move(request), space.grid);
}

MonitorPlan<WaveModel> read_ldos(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Space& space = study.space();
  const std::vector<Source>& sources = study.main.sources;
  if (sources.size() != 1 || !sources[0].emitter)
    monitor.fail("needs exactly one source, which is a point source and not hard");
  const Emitter emitter = *sources[0].emitter;
  if (emitter.amplitude == 0) monitor.fail("needs a source whose amplitude is not 0");
  const Spectrum spectrum(monitor, study, diagnostics);
  spectrum.require_incident_waves(monitor, study.main);
  const Medium medium = own_medium(emitter, study);
  std::vector<double> unbounded;
  for (const double frequency : spectrum.frequencies().values)
    unbounded.push_back(free_power(monitor, emitter, medium, frequency, space));
  check_losses(monitor, medium, spectrum, space.vacuum, diagnostics);

  const int request = record_work(emitter, spectrum, unbounded, study.main);
  const auto measure = [=](WaveModel& model) {
    Measurands::Table table;
    // The work that the current does against its own field.
    for (const Amplitude& field : spectrum.phasors(request, *emitter.component, model))
      table.push_back({real_part_of(field / Amplitude{-2 * emitter.amplitude * unbounded[table.size()]})});
    return table;
  };
  study.measurands[monitor["name"].text()] = {{request}, {"purcell"}, measure};
  const auto conclude = [=](WaveModel& model) {
    Findings findings = spectrum.begin_findings(model, {request});
    const Measurands::Table table = measure(model);
    std::optional<std::string> doubt;
    for (std::size_t f = 0; f < spectrum.size(); ++f) {
      const double purcell = table[f].front().value;
      spectrum.frequencies().add_row(f, {purcell}, findings.rows);
      if (!doubt && emitter.component->direction != 2) {
        doubt = near_field_doubt(emitter.position, spectrum.frequencies().values[f],
                                 std::max(purcell, small_purcell_factor), model.setup().space);
      }
    }
    if (doubt) findings.warnings.push_back(monitor.warning("has a Purcell factor that " + *doubt));
    return findings;
  };
  return concluded<WaveModel>(spectrum.frequencies().columns({"purcell"}), conclude)
      .with_rows(static_cast<double>(spectrum.size()))
      .shown_as({Chart::Kind::spectrum,
                 spectrum.frequencies().axis(study.spec),
                 {{{"purcell"}, "1", false, "Purcell factor"}}});
}

}  // namespace

WaveMonitorKind ldos_kind() {
  return {
      schema::variant(
          "ldos", frequencies_keys(),
          "Measures the Purcell factor: the point source's power, over that in its own material, unbounded."),
      read_ldos};
}

}  // namespace stencilsim::fdtd
