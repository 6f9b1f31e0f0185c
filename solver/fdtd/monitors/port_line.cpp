#include "solver/fdtd/monitors/port_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/sources/tilt.hpp"
#include "solver/fdtd/sources/tilted_wave.hpp"

namespace stencilsim::fdtd {
namespace {

/// For the forward wave and for the backward one: the weight of each phasor in its amplitude.
using WaveWeights = std::array<std::vector<std::complex<double>>, 2>;

/// The main field and its partner lie half a cell apart, and a mode's phase between them is known, so nothing
/// is interpolated. The main field gives the sum of the two waves, and the partner their difference.
WaveWeights weights_of_square_waves(const Guide& guide, const Mode& mode) {
  double norm = 0;
  double partner_norm = 0;
  for (int i = 0; i < guide.count(); ++i) {
    norm += guide.weight(i) * std::norm(mode.profile[i]);
    partner_norm += guide.share(i) * std::norm(mode.profile[i]) * guide.admittance(i, mode.wavenumber());
  }
  const double half_cell = guide.half_cell_phase(mode);
  const double rising_in_difference = 0.5 / std::cos(half_cell);
  const std::complex<double> rising_in_sum =
      std::polar(1.0, -guide.side() * half_cell) * rising_in_difference;
  const std::complex<double> to_line =
      std::polar(std::sqrt(std::abs(guide.power(mode))), 2 * half_cell * guide.line_offset());
  WaveWeights weights;
  for (int i = 0; i < guide.count(); ++i) {
    const std::complex<double> in_sum = guide.weight(i) / norm * std::conj(mode.profile[i]);
    const std::complex<double> in_rising =
        guide.share(i) / partner_norm * rising_in_difference * std::conj(mode.profile[i]);
    weights[0].insert(weights[0].end(), {in_sum * rising_in_sum * to_line, in_rising * to_line});
    weights[1].insert(weights[1].end(),
                      {in_sum * (1.0 - rising_in_sum) * std::conj(to_line), -in_rising * std::conj(to_line)});
  }
  return weights;
}

WaveWeights weights_of_tilted_waves(const Guide& guide, const Mode& mode) {
  const TiltedWave wave(guide, mode);
  return {wave.amplitude_weights(1), wave.amplitude_weights(-1)};
}

WaveWeights weights_of_waves(const Guide& guide, const Mode& mode) {
  WaveWeights weights = (guide.slope() == 0 ? weights_of_square_waves : weights_of_tilted_waves)(guide, mode);
  // In a metal's gap, power may run against the phase.
  if (guide.power(mode) < 0) std::swap(weights[0], weights[1]);
  return weights;
}

/// The main fields of a mode's waves in the two directions, or the one that they share.
std::vector<std::vector<std::complex<double>>> profiles_of(const Guide& guide, const Mode& mode) {
  if (guide.slope() == 0) return {mode.profile};
  const TiltedWave wave(guide, mode);
  std::vector<std::vector<std::complex<double>>> both;
  for (const int heading : {1, -1}) {
    const std::vector<std::complex<double>> fields = wave.fields(heading);
    both.emplace_back();
    for (int i = 0; i < guide.count(); ++i) both.back().push_back(fields[2 * i]);
  }
  return both;
}

/// The overlap with a profile of the main field (`which` is 0) or of its partner (1).
Gauge overlap_gauge(const Guide& line, const std::vector<std::complex<double>>& profile, int which) {
  const Space& space = line.space();
  const Component& component = which == 0 ? space.main() : space.polarization->partner(line.axis());
  const double spacing = space.mesh().axes[1 - line.axis()].spacing;
  Gauge gauge;
  double squares = 0;
  for (int i = 0; i < line.count(); ++i) {
    gauge.push_back({2 * i + which, (which == 0 ? line.weight(i) : line.share(i)) * std::conj(profile[i])});
    squares += std::norm(gauge.back().weight);
  }
  for (GaugeTerm& term : gauge) term.weight *= gauge_weight(component, space) * std::sqrt(spacing / squares);
  return gauge;
}

/// The factors from DFT sums to phasors: for the main field, and for its partner along an axis.
std::array<std::complex<double>, 2> factors_of_pair(const Spectrum& spectrum, std::size_t frequency,
                                                    std::complex<double> source_sum, const Space& space,
                                                    int axis) {
  return {spectrum.factor(space.main(), frequency, source_sum, space),
          spectrum.factor(space.polarization->partner(axis), frequency, source_sum, space)};
}

}  // namespace

PortWaves split_into_waves(const Guide& guide, const Mode& mode,
                           const std::vector<std::complex<double>>& phasors) {
  const auto [forward, backward] = weights_of_waves(guide, mode);
  return {std::inner_product(forward.begin(), forward.end(), phasors.begin(), std::complex<double>()),
          std::inner_product(backward.begin(), backward.end(), phasors.begin(), std::complex<double>())};
}

std::vector<int> read_orders(const Value& list) {
  std::vector<int> orders;
  for (const Value& item : list.kind() == Value::Kind::list ? list.items() : std::span(&list, 1)) {
    const auto order = static_cast<int>(item.integer());
    if (std::ranges::count(orders, order) > 0) item.fail(fmt::format("lists {} twice", order));
    orders.push_back(order);
  }
  return orders;
}

void check_guided_modes(const Value& keys, const std::array<Guide, 2>& at_ends,
                        const std::vector<int>& orders, KnownModes& known, Diagnostics& diagnostics) {
  bool has_mode = false;
  bool cuts_tails = false;
  bool meets_losses = false;
  for (const Guide& guide : at_ends) {
    const std::vector<Mode> modes = guide.modes(std::ranges::max(orders) + 1, &known);
    for (const int order : orders) {
      if (order >= std::ssize(modes)) continue;
      has_mode = true;
      cuts_tails = cuts_tails || guide.cuts_off_tails(modes[order]);
      meets_losses = meets_losses || guide.meets_strong_losses(modes[order]);
    }
  }
  if (meets_losses) {
    keys.warn(
        diagnostics,
        "has a mode that reaches into a material whose losses outweigh its permittivity. Modes leave "
        "losses out, so their indices and powers may be off by several per cent. For a metal wall, take pec");
  }
  if (cuts_tails) keys.warn(diagnostics, "cuts off the tails of a mode; make the line longer");
  if (!has_mode) {
    keys.warn(diagnostics,
              "finds no guided mode of its orders, and so measures nothing. The line must cross a guide "
              "and reach well into the cladding, or span a periodic cell");
  }
}

PortLine::PortLine(const Value& port, std::vector<int> orders, const Spectrum& spectrum, Study& study)
    : known_modes_(study.port_modes),
      section_(within_walls(read_section(port, study.space().mesh()), study.space(),
                            spectrum.frequencies().values.front())),
      orders_(std::move(orders)) {
  Setup& setup = study.main;
  const Guide line = guide(setup.space, spectrum.frequencies().values.front());
  line.check(port);
  has_plane_waves_ = line.spans_period() && line.is_uniform();
  if (!has_plane_waves_) {
    const Guide at_top = guide(setup.space, std::ranges::max(spectrum.frequencies().values));
    slope_ = find_slope(port, at_top, orders_, known_modes_.get());
  }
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
  std::vector<Gauge> all;
  for (const std::optional<Mode>& mode : modes(line)) {
    if (!mode) continue;
    for (const std::vector<std::complex<double>>& profile : profiles_of(line, *mode))
      all.insert(all.end(), {overlap_gauge(line, profile, 0), overlap_gauge(line, profile, 1)});
  }
  return all;
}

Guide PortLine::guide(const Space& space, double frequency) const {
  // Takes the partners that lie on the same side of the main points as the line.
  const int side = Guide(section_, 1, space, frequency).line_offset() > 0 ? 1 : -1;
  return Guide(section_, side, space, frequency).tilted(slope_);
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
    const std::array factors = factors_of_pair(spectrum, f, source[f], space, axis());
    std::vector<std::complex<double>>& phasors = sums[f];
    for (std::size_t i = 0; i < phasors.size(); ++i) phasors[i] *= factors[i % 2];
    const Guide line = guide(space, spectrum.frequencies().values[f]);
    for (const std::optional<Mode>& mode : modes(line))
      all[f].push_back(mode ? split_into_waves(line, *mode, phasors) : PortWaves{});
  });
  return all;
}

std::vector<std::array<Amplitude, 2>> PortLine::amplitudes(const Spectrum& spectrum, WaveModel& model) const {
  const Space& space = model.setup().space;
  const std::vector<std::complex<double>> source = spectrum.source_sums(model);
  std::vector<std::array<Amplitude, 2>> all(spectrum.size());
  for (std::size_t f = 0; f < all.size(); ++f) {
    const std::vector<std::complex<double>> sums = model.fields().fourier_sums(request_, f);
    const std::array factors = factors_of_pair(spectrum, f, source[f], space, axis());
    const Guide line = guide(space, spectrum.frequencies().values[f]);
    const std::optional<Mode> mode = modes(line).front();
    if (!mode) continue;
    for (int way = 0; std::vector<std::complex<double>> & weights : weights_of_waves(line, *mode)) {
      for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= factors[i % 2];
      all[f][way++] = Amplitude::of(request_, sums, weights);
    }
  }
  return all;
}

}  // namespace stencilsim::fdtd
