#include "solver/fdtd/watches/growth.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace stencilsim::fdtd {
namespace {

/// A safety factor for what the strengths leave out, such as the smaller cells at walls and at metal.
constexpr double dose_margin = 10;
/// An energy below this fraction of the supply may be rounding error.
constexpr double energy_noise = 1e-13;
/// The factor by which the counted energy may rise: a little comes back from the absorber, much from poles.
constexpr double usual_rise = 4;
constexpr double rise_from_hiding = 30;
/// Where the counted energy swings, one look may fall into a trough, but hardly so many in a row.
constexpr std::ptrdiff_t looks_for_a_crest = 4;

/// The square of the most that a feed adds to the root of the energy, in a step and for a signal of 1.
double squared_strength(const Feed& feed, bool is_hard, const Space& space) {
  const Medium medium = space.medium(feed.point);
  const double inertia = feed.point.component->is_electric
                             ? space.vacuum.permittivity() * (medium.epsilon > 0 ? medium.epsilon : 1)
                             : space.vacuum.permeability * medium.mu;
  const double change = std::abs(feed.weight) * (is_hard ? 1 : space.clock.step / inertia);
  return inertia * change * change * space.mesh().cell_area() / 2;
}

}  // namespace

GrowthWatch::Drive GrowthWatch::Drive::of(const Setup& setup) {
  const Space& space = setup.space;
  Drive drive{{}, {}, 0, std::ranges::any_of(space.materials.materials(), [](const Material& material) {
                return !material.poles.empty();
              })};
  std::optional<double> sine_frequency;
  for (const Source& source : setup.sources) {
    std::vector<double> squares(source.signal_count);
    double inside_over_absorber = 0;
    for (const Feed& feed : source.feeds) {
      const double square = squared_strength(feed, source.is_hard, space);
      squares[feed.signal] += square;
      inside_over_absorber += space.grid.is_in_absorber(space.position(feed.point)) ? -square : square;
    }
    drive.hides_energy = drive.hides_energy || inside_over_absorber < 0;
    const Waveform& waveform = source.waveform;
    for (const double square : squares) drive.strengths.push_back(std::sqrt(square));
    drive.is_steady.resize(drive.strengths.size(), waveform.is_steady);
    if (!waveform.is_steady) continue;
    const bool beats = sine_frequency.value_or(waveform.frequency) != waveform.frequency;
    const double faded_in = (waveform.start + waveform.fade_in + source.lag) / space.clock.step;
    drive.steady_from = beats ? HUGE_VAL : std::max(drive.steady_from, faded_in);
    sine_frequency = waveform.frequency;
  }
  return drive;
}

GrowthWatch::GrowthWatch(const Drive& drive)
    : steady_from_(drive.steady_from), hides_energy_(drive.hides_energy) {
  for (std::size_t i = 0; i < drive.strengths.size(); ++i) {
    pulse_strengths_.push_back(drive.is_steady[i] ? 0 : drive.strengths[i]);
    sine_strengths_.push_back(drive.is_steady[i] ? drive.strengths[i] : 0);
  }
}

std::int64_t GrowthWatch::next_look(std::int64_t step) {
  // A look costs some tens of steps.
  constexpr std::uint64_t shortest_interval = 2048;
  const auto done = static_cast<std::uint64_t>(std::max<std::int64_t>(step, 0));
  return static_cast<std::int64_t>(round_up(done + 1, std::max(shortest_interval, std::bit_floor(done) / 4)));
}

void GrowthWatch::add_signals(std::span<const double> rows) {
  const auto add = [&](const std::vector<double>& strengths, double& dose) {
    if (std::ranges::count(strengths, 0.0) == std::ssize(strengths)) return;
    for (auto row = rows.begin(); row != rows.end(); row += std::ssize(strengths)) {
      dose += std::transform_reduce(strengths.begin(), strengths.end(), row, 0.0, std::plus(),
                                    [](double strength, double value) { return strength * std::abs(value); });
    }
  };
  add(pulse_strengths_, pulse_dose_);
  add(sine_strengths_, sine_dose_);
}

double GrowthWatch::supply() const { return std::pow(pulse_dose_ + sine_dose_, 2); }

GrowthWatch::Look GrowthWatch::look_at(std::int64_t step, rules::Energy energy) const {
  // The form that the scheme conserves can turn negative when the step is unstable.
  energy.stored = std::abs(energy.stored) + energy_noise * supply();
  return {static_cast<double>(step), energy, pulse_dose_, sine_dose_};
}

/// Any waveform adds at most its dose to the root of the energy. A sine that repeats itself is bound more
/// tightly: at best it pumps a lossless resonance, whose field then rises in proportion to the time.
bool GrowthWatch::outgrows(const Look& now, const Look& earlier) const {
  double rise = hides_energy_ ? rise_from_hiding : usual_rise;
  double dose = now.pulse_dose - earlier.pulse_dose;
  if (earlier.sine_dose > 0 && earlier.step > steady_from_) {
    rise *= std::pow((now.step - steady_from_) / (earlier.step - steady_from_), 2);
  } else {
    dose += now.sine_dose - earlier.sine_dose;
  }
  // A standing wave may be caught with no energy stored, or with none changing, but not with neither.
  return std::sqrt(now.energy.stored) > std::sqrt(rise * earlier.energy.stored) + dose_margin * dose &&
         now.energy.changing > rise * earlier.energy.changing;
}

bool GrowthWatch::keeps_rising(const Look& now) const {
  const auto stored = [](const Look& look) { return look.energy.stored; };
  const std::span last = std::span(looks_).last(std::min<std::size_t>(looks_.size(), 3));
  return std::ranges::is_sorted(last, {}, stored) && stored(last.back()) < stored(now);
}

bool GrowthWatch::is_unexplained(std::int64_t step, rules::Energy energy) const {
  if (looks_.empty()) return false;
  const Look now = look_at(step, energy);
  if (looks_.front().step == 0 && outgrows(now, looks_.front())) return true;
  if (hides_energy_ && !keeps_rising(now)) return false;
  const std::ptrdiff_t needed = hides_energy_ || sine_dose_ > 0 ? looks_for_a_crest : 1;
  const auto is_outgrown = [&](const Look& earlier, bool /*wanted*/) { return outgrows(now, earlier); };
  return std::search_n(looks_.begin(), looks_.end(), needed, true, is_outgrown) != looks_.end();
}

void GrowthWatch::remember(std::int64_t step, rules::Energy energy) {
  looks_.push_back(look_at(step, energy));
}

void GrowthWatch::serialize(const Archive& parent) {
  constexpr const char* name = "growth";
  if (parent.is_loading() && !parent.has_part(name)) return forget();
  const Archive archive = parent.part(name);
  archive.serialize("pulse_dose", pulse_dose_);
  archive.serialize("sine_dose", sine_dose_);
  std::vector<double> rows;
  for (const auto& [step, energy, pulse_dose, sine_dose] : looks_)
    rows.insert(rows.end(), {step, energy.stored, energy.changing, pulse_dose, sine_dose});
  archive.serialize("looks", rows);
  looks_.clear();
  for (std::size_t i = 0; i + 5 <= rows.size(); i += 5)
    looks_.push_back({rows[i], {rows[i + 1], rows[i + 2]}, rows[i + 3], rows[i + 4]});
}

}  // namespace stencilsim::fdtd
