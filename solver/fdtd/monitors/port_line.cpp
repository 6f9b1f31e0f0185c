#include "solver/fdtd/monitors/port_line.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/core/parallel.hpp"

namespace stencilsim::fdtd {
namespace {

/// The main field and its partner lie half a cell apart, and a mode's phase between them is known, so nothing
/// is interpolated. `phasors` alternates between the two fields.
PortWaves split_into_waves(const Guide& guide, const Mode& mode,
                           const std::vector<std::complex<double>>& phasors) {
  std::complex<double> sum;
  std::complex<double> difference;
  double norm = 0;
  double partner_norm = 0;
  for (int i = 0; i < guide.count(); ++i) {
    const std::complex<double> profile = mode.profile[i];
    sum += guide.weight(i) * std::conj(profile) * phasors[2 * i];
    norm += guide.weight(i) * std::norm(profile);
    difference += guide.share(i) * std::conj(profile) * phasors[2 * i + 1];
    partner_norm += guide.share(i) * std::norm(profile) * guide.admittance(i, mode.wavenumber());
  }
  sum /= norm;
  difference /= partner_norm;
  const double half_cell = guide.half_cell_phase(mode);
  const std::complex<double> rising =
      (difference + sum * std::polar(1.0, -guide.side() * half_cell)) / (2 * std::cos(half_cell));
  const double power = guide.power(mode);
  const std::complex<double> to_line =
      std::polar(std::sqrt(std::abs(power)), 2 * half_cell * guide.line_offset());
  PortWaves waves{rising * to_line, (sum - rising) * std::conj(to_line)};
  // In a metal's gap, power may run against the phase.
  if (power < 0) std::swap(waves.forward, waves.backward);
  return waves;
}

}  // namespace

PortLine::PortLine(const Value& port, std::vector<int> orders, const Spectrum& spectrum, Study& study)
    : known_modes_(study.port_modes),
      section_(within_walls(read_section(port, study.space().mesh()), study.space(),
                            spectrum.frequencies().values.front())),
      orders_(std::move(orders)) {
  Setup& setup = study.main;
  const Guide line = guide(setup.space, spectrum.frequencies().values.front());
  line.check(port);
  has_plane_waves_ = line.spans_period() && line.is_uniform();
  SpectrumRequest request = spectrum.request(gauges(spectrum, setup.space));
  for (const YeePoint& point : line.points())
    request.channels.push_back(setup.recording.channel_at(point, setup.space.grid));
  request_ = setup.recording.add_spectrum(std::move(request), setup.space.grid);
}

/// The gauges are the overlaps of the main field and of its partner with each order's profile, since what
/// else rings on the line does not show in the results. The profile at the top of the band, where most orders
/// propagate, serves for all frequencies.
std::vector<Gauge> PortLine::gauges(const Spectrum& spectrum, const Space& space) const {
  const Guide line = guide(space, std::ranges::max(spectrum.frequencies().values));
  const double spacing = space.mesh().axes[1 - axis()].spacing;
  std::vector<Gauge> all;
  for (const std::optional<Mode>& mode : modes(line)) {
    for (int which = 0; mode && which < 2; ++which) {
      const Component& component = which == 0 ? space.main() : space.polarization->partner(axis());
      Gauge& gauge = all.emplace_back();
      double squares = 0;
      for (int i = 0; i < line.count(); ++i) {
        gauge.push_back(
            {2 * i + which, (which == 0 ? line.weight(i) : line.share(i)) * std::conj(mode->profile[i])});
        squares += std::norm(gauge.back().weight);
      }
      for (GaugeTerm& term : gauge)
        term.weight *= gauge_weight(component, space) * std::sqrt(spacing / squares);
    }
  }
  return all;
}

Guide PortLine::guide(const Space& space, double frequency) const {
  // Takes the partners that lie on the same side of the main points as the line.
  const int side = Guide(section_, 1, space, frequency).line_offset() > 0 ? 1 : -1;
  return {section_, side, space, frequency};
}

std::vector<std::optional<Mode>> PortLine::modes(const Guide& guide) const {
  // The orders are checked only once the line knows what kind they are.
  const int highest = std::clamp(std::ranges::max(orders_), 0, max_mode_order);
  const std::vector<Mode> guided =
      has_plane_waves_ ? std::vector<Mode>{} : guide.modes(highest + 1, known_modes_.get());
  std::vector<std::optional<Mode>> found;
  for (const int order : orders_) {
    if (has_plane_waves_) {
      found.push_back(guide.plane_wave(order));
    } else {
      found.push_back(order >= 0 && order < std::ssize(guided) ? std::optional(guided[order]) : std::nullopt);
    }
  }
  return found;
}

std::vector<std::vector<PortWaves>> PortLine::waves(const Spectrum& spectrum, WaveModel& model) const {
  const Space& space = model.setup().space;
  const std::vector<std::complex<double>> source = spectrum.source_sums(model);
  // Only one thread may speak to the device and to the other ranks.
  std::vector<std::vector<std::complex<double>>> sums(spectrum.size());
  for (std::size_t f = 0; f < sums.size(); ++f) sums[f] = model.fields().fourier_sums(request_, f);
  std::vector<std::vector<PortWaves>> all(spectrum.size());
  parallel_for(model.threads(), static_cast<int>(all.size()), [&](int f) {
    const std::array factors{spectrum.factor(space.main(), f, source[f], space),
                             spectrum.factor(space.polarization->partner(axis()), f, source[f], space)};
    std::vector<std::complex<double>>& phasors = sums[f];
    for (std::size_t i = 0; i < phasors.size(); ++i) phasors[i] *= factors[i % 2];
    const Guide line = guide(space, spectrum.frequencies().values[f]);
    for (const std::optional<Mode>& mode : modes(line))
      all[f].push_back(mode ? split_into_waves(line, *mode, phasors) : PortWaves{});
  });
  return all;
}

}  // namespace stencilsim::fdtd
