#include "solver/fdtd/design/adjoint.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include "solver/fdtd/design/adjoint_pulse.hpp"
#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/monitors/spectrum.hpp"
#include "solver/fdtd/watches/tail.hpp"

namespace stencilsim::fdtd {
namespace {

/// A frequency that adds less than this share of the gradient is left out, which shortens the pulse.
constexpr double negligible_line = 1e-5;
/// After its pulse, the adjoint run lasts at most this many times `time.end`.
constexpr int longest_ringing = 4;
constexpr double decay_for_a_fixed_end = 1e-10;

double turn_per_step(double frequency, const Space& space) {
  return 2 * std::numbers::pi * frequency * space.clock.step;
}

/// One over the weight of a point in the reciprocity theorem: its share of a cell, times the absorber's
/// stretch.
std::complex<double> inverse_weight(const YeePoint& point, double turn, const Space& space) {
  std::complex<double> product = 1;
  for (const int axis : {0, 1}) {
    const rules::EdgePoint<double> edge =
        space.absorber.edge_point(axis, point.component->lattice[axis], axis == 0 ? point.x : point.y);
    product *= edge.direct - edge.decay * edge.feed / (1.0 - std::polar(1 - edge.decay, turn));
  }
  return product;
}

/// The currents that an objective asks for, at the points that its monitors read.
struct Currents {
  std::vector<YeePoint> points;
  /// By frequency, and then by point: Σ current·exp(iω·step).
  std::vector<std::vector<std::complex<double>>> spectra;

  Currents(const Setup& forward, const std::vector<double>& frequencies,
           const std::vector<std::vector<Slope>>& slopes) {
    const Space& space = forward.space;
    const BlochLayout layout(space.grid);
    std::map<int, std::vector<std::complex<double>>> of_taps;
    for (std::size_t f = 0; f < slopes.size(); ++f) {
      for (const auto& [request, channel, weight] : slopes[f]) {
        for (const Term& term : forward.recording.spectra()[request].channels[channel])
          of_taps.try_emplace(term.column, slopes.size()).first->second[f] += weight * term.weight;
      }
    }
    spectra.resize(slopes.size());
    for (const auto& [column, by_sum] : of_taps) {
      const Site& tap = forward.recording.taps()[column];
      const Component& component = space.polarization->components[tap.field];
      const YeePoint point{&component,
                           layout.x().point(tap.x),
                           layout.y().point(tap.y),
                           {layout.x().period(tap.x), layout.y().period(tap.y)}};
      points.push_back(point);
      for (std::size_t f = 0; f < slopes.size(); ++f) {
        // A field is sampled at its step offset, and a current acts half a step before that.
        const double turn = turn_per_step(frequencies[f], space);
        spectra[f].push_back(
            by_sum[f] * inverse_weight(point, turn, space) *
            std::polar(1 / space.scale_of(component), turn * (0.5 - 2 * component.step_offset())) *
            (component.is_electric ? 1.0 : -1.0));
      }
    }
  }

  /// Σ a·b*, with electric and magnetic currents made comparable.
  [[nodiscard]] std::complex<double> product(std::size_t a, std::size_t b, const Space& space) const {
    std::complex<double> sum;
    for (std::size_t i = 0; i < points.size(); ++i)
      sum += spectra[a][i] * std::conj(spectra[b][i]) / std::pow(space.as_electric(*points[i].component), 2);
    return sum;
  }
};

/// The pulse is about as narrow in frequency as the forward one, so that it wakes no other modes.
double least_pulse_steps(const Setup& forward, double lowest) {
  constexpr double fewest_periods = 6;
  const Waveform& waveform = forward.sources.front().waveform;
  const Clock& clock = forward.space.clock;
  const double length = std::min(waveform.end, clock.time_at(clock.steps)) - waveform.start;
  return std::max(0.7 * length, fewest_periods / lowest) / clock.step;
}

Source source_of(const AdjointPulse& pulse, const std::vector<double>& frequencies, const Space& space) {
  const double step = space.clock.step;
  const double length = space.clock.time_at(2 * pulse.centre());
  const double top = std::ranges::max(frequencies);
  // The watches need a waveform that holds each frequency.
  const auto value = [=](double time) {
    const double window = pulse.window_at(time / step);
    double sum = 0;
    for (const double frequency : window > 0 ? std::span(frequencies) : std::span<const double>())
      sum += std::cos(2 * std::numbers::pi * frequency * (time - length / 2));
    return window * sum;
  };
  // Beyond this, the window's spectrum is below 1e-7.
  const double band_limit = top + 30 / length;
  return {.waveform = {value, frequencies.front(), top, band_limit, 0, length},
          .signal_count = pulse.signal_count(),
          .signals = [pulse](std::int64_t at, std::span<double> /*memory*/, std::span<double> values) {
            pulse.signals_at(at, values);
          }};
}

/// A hard source holds its point in the adjoint run too, at 0.
Source silenced(const Source& hard, const Source& pulse) {
  return {.waveform = pulse.waveform,
          .feeds = hard.feeds,
          .signals = [](std::int64_t /*step*/, std::span<double> /*memory*/,
                        std::span<double> values) { values[0] = 0; },
          .is_hard = true};
}

int add_region_request(SpectrumRequest request, Setup& setup) {
  request.is_staggered = true;
  return setup.recording.add_spectrum(std::move(request), setup.space.grid);
}

}  // namespace

/// Without gauges the request has no say in when the run ends, so the objective is that of a plain run.
int record_region(const DesignRegion& region, const FourierSampling& sampling, Setup& setup) {
  return add_region_request({sampling, {}, {}, setup.space.polarization->electric(), region.window()}, setup);
}

bool advance_a_while(WaveModel& model) {
  constexpr double cell_updates = 5e8;
  const Space& space = model.setup().space;
  const double steps = std::clamp(cell_updates / static_cast<double>(space.grid.points().cells()), 16.0, 1e4);
  return model.advance_toward(space.clock.time_at(space.clock.steps), static_cast<int>(steps)) ||
         model.has_ended_early();
}

Adjoint::Adjoint(WaveModel& forward, const DesignRegion& region, int request,
                 const std::vector<std::vector<Slope>>& slopes)
    : region_(region),
      setup_{forward.setup().space, {}},
      forward_error_(forward.settling().likely_error(request)) {
  Space& space = setup_.space;
  const std::vector<double>& all = forward.setup().recording.spectra()[request].sampling.frequencies;
  const Currents currents(forward.setup(), all, slopes);
  std::vector<std::vector<std::complex<double>>> sums(all.size());
  std::vector<double> effects;
  for (std::size_t f = 0; f < all.size(); ++f) {
    const double strength = currents.product(f, f, space).real();
    if (strength > 0) sums[f] = forward.fields().fourier_sums(request, f);
    effects.push_back(strength * std::pow(length_of(sums[f]), 2));
  }
  forward.fields().grid().team().add_up(effects);

  // Each frequency's scale is applied afterwards. So its currents get the norm 1, and the phase that is most
  // like that of the frequency before: the smoother the spectra, the shorter the pulse can be.
  AdjointPulse::Spectra spectra(currents.points.size());
  std::vector<double> frequencies;
  std::vector<double> turns;
  const double least_effect = negligible_line * negligible_line * std::ranges::max(effects);
  for (std::size_t f = 0, before = 0; f < all.size(); ++f) {
    if (!(effects[f] > least_effect)) continue;
    const double phase =
        lines_.empty() ? 0 : std::arg(currents.product(f, before, space) * lines_.back().scale);
    const std::complex<double> scale = std::polar(std::sqrt(currents.product(f, f, space).real()), phase);
    for (std::size_t i = 0; i < spectra.size(); ++i)
      spectra[i].push_back(currents.spectra[f][i] / scale / space.as_electric(*currents.points[i].component));
    lines_.push_back({all[f], std::move(sums[f]), scale});
    frequencies.push_back(all[f]);
    turns.push_back(turn_per_step(all[f], space));
    before = f;
  }
  if (lines_.empty()) return;

  const AdjointPulse pulse = AdjointPulse::fitting(
      turns, spectra, least_pulse_steps(forward.setup(), std::ranges::min(frequencies)));
  Source source = source_of(pulse, frequencies, space);
  // This gives fields of about 1, whatever the units.
  const double strength = static_cast<double>(pulse.centre()) / space.mesh().x().spacing /
                          (space.vacuum.permeability * space.vacuum.speed);
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    const YeePoint& point = currents.points[i];
    for (int signal = 0; const double weight : pulse.weights_for(spectra[i]))
      source.feeds.push_back({point, signal++, weight * strength * space.as_electric(*point.component)});
  }
  for (std::size_t f = 0; f < lines_.size(); ++f)
    lines_[f].scale *= std::polar(1 / strength, -turns[f] * static_cast<double>(pulse.centre()));
  setup_.sources = {source};
  for (const Source& other : forward.setup().sources) {
    if (other.is_hard) setup_.sources.push_back(silenced(other, source));
  }

  // The monitors may wake a mode that the sources do not, so this run ends by its own convergence.
  space.clock.steps = 2 * pulse.centre() + longest_ringing * space.clock.steps;
  if (space.clock.decay == 0) space.clock.decay = decay_for_a_fixed_end;
  for (Point* part : {&space.grid.bloch.wave_vector, &space.grid.bloch.cycles})
    *part = {-(*part)[0], -(*part)[1]};
  const FourierSampling sampling{.frequencies = frequencies,
                                 .stride = dft_stride(std::ranges::max(frequencies), setup_),
                                 .step = space.clock.step,
                                 .has_static_field = !space.polarization->is_tm()};
  add_region_request(map_request(sampling, 0, space.polarization->electric(), region.window(), space),
                     setup_);
}

WaveModel* Adjoint::model(Precision precision, Device& device) {
  if (!model_ && !lines_.empty()) model_ = std::make_unique<WaveModel>(setup_, precision, device);
  return model_.get();
}

/// A change of the medium acts as the current (−iΩ·ε₀·Δε + cos(ωΔt/2)·Δσ)·E.
Adjoint::Gradient Adjoint::gradient() {
  design::Density by_pixels(region_.pixels().size());
  if (!model_) return {by_pixels};
  const Space& space = setup_.space;
  const SpectrumRequest& request = setup_.recording.spectra().front();
  const Window& window = region_.window();
  const Window own = window.within(model_->own_rows());
  const std::int64_t points = window.points.cells();
  const std::int64_t skipped = std::int64_t{own.y - window.y} * window.points.width;
  std::vector<double> by_points(request.components.size() * points);
  std::array<double, 2> squares{};
  const Constants contrast = region_.contrast();
  for (std::size_t f = 0; f < lines_.size(); ++f) {
    const auto& [frequency, forward, scale] = lines_[f];
    const std::complex<double> admittance(
        std::cos(turn_per_step(frequency, space) / 2) * contrast.conductivity,
        -grid_omega(frequency, space.clock.step) * space.vacuum.permittivity() * contrast.epsilon);
    const std::complex<double> factor = admittance * scale * (1.0 * request.sampling.stride);
    const std::vector<std::complex<double>> adjoint = model_->fields().fourier_sums(0, f);
    for (std::int64_t i = 0; i < std::ssize(adjoint); ++i) {
      const auto [component, point] = std::div(i, own.points.cells());
      const std::complex<double> term = factor * forward[i] * adjoint[i];
      by_points[component * points + skipped + point] += term.real();
      squares = {squares[0] + std::norm(term), squares[1] + term.real() * term.real()};
    }
  }
  // Each point is one rank's, so the sum has the same bits for any number of them.
  model_->fields().grid().team().add_up(by_points);
  model_->fields().grid().team().add_up(squares);
  for (std::span rest(by_points); const Component* component : request.components) {
    for (int i = 0; i < points; ++i) {
      const auto [row, column] = std::div(i, window.points.width);
      rest[i] *= std::pow(space.scale_of(*component), 2) *
                 space.grid.live_share(*component, window.x + column, window.y + row);
    }
    region_.add_to_pixels(*component, rest.first(points), by_pixels);
    rest = rest.subspan(points);
  }
  // Only the real parts count, and they may be far smaller than the terms, as near an extremum.
  const double leverage = squares[1] > 0 ? std::sqrt(squares[0] / squares[1]) : 0;
  return {by_pixels, leverage * std::max(forward_error_, model_->settling().likely_error(0))};
}

}  // namespace stencilsim::fdtd
