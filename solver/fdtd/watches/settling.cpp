#include "solver/fdtd/watches/settling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

/// Errors are fractions of a phasor; that of a power is twice as large. `time.decay` leaves at most the
/// first, and the second is worth a warning.
constexpr double tolerated_error = 3e-3;
constexpr double notable_error = 5e-3;
/// An echo with less than this fraction of the energy cannot cause a notable error.
constexpr double harmless_energy = 1e-5;
constexpr double notable_energy = 1e-4;
/// For how many periods a hidden spectral line must be harmless: to need no warning; to end a run; and to end
/// one whose energy is still above `time.decay` while other modes are fading.
constexpr double short_horizon = 1000;
constexpr double long_horizon = 3000;
constexpr double longest_horizon = 3e5;
/// Many looks bridge beats and echoes. A few follow quickly when the energy has gone.
constexpr int many_looks = 5;
constexpr int few_looks = 3;

/// The longest way is straight across, or along a guide that winds through the whole grid.
double round_trip_in_steps(const Setup& setup) {
  const Space& space = setup.space;
  double frequency = 0;
  for (const SpectrumRequest& request : setup.recording.spectra())
    frequency = std::max(frequency, std::ranges::max(request.sampling.frequencies));
  double index = 1;
  for (Label label = 0; label < space.materials.materials().size() && frequency > 0; ++label) {
    const Material& material = space.materials.materials()[label];
    const double epsilon =
        space.materials.epsilon_range(label).high + material.susceptibility(frequency).real();
    if (!space.materials.is_metal(label) && epsilon > 0)
      index = std::max(index, std::sqrt(epsilon * material.mu));
  }
  const double width = space.mesh().x().length();
  const double height = space.mesh().y().length();
  const double way = std::max(std::hypot(width, height), width * height * frequency / space.vacuum.speed);
  return 2 * way * index / space.vacuum.speed / space.clock.step;
}

/// The most that a line adds in a period, if it hides under modes that fade faster. It would cause a drift,
/// and hold about its width over the pulse's bandwidth of the energy.
double hidden_line(const Shortfall& shortfall, double energy, double bandwidth) {
  return std::min(shortfall.drift * shortfall.excitation,
                  energy * std::min(1.0, bandwidth / shortfall.frequency));
}

bool is_fading(const std::vector<Shortfall>& shortfalls) {
  double first = 0;
  double last = 0;
  for (const Shortfall& shortfall : shortfalls) {
    first += std::pow(shortfall.first_change, 2);
    last += std::pow(shortfall.last_change, 2);
  }
  return last < first / 10;
}

double sine_frequency(const SpectrumRequest& request, const Setup& setup) {
  return setup.sources[request.gauging.source].waveform.frequency;
}

/// The start and the end of a sine's last quarter, at which its wave has the same phase.
Looks last_quarter(double frequency, const Clock& clock) {
  const double period = 1 / (frequency * clock.step);
  const double periods = std::max(1.0, std::round(static_cast<double>(clock.steps) / 4 / period));
  return {clock.steps, std::llround(periods * period), 2};
}

}  // namespace

Settling::Settling(const Setup& setup)
    : setup_(setup),
      clock_(setup.space.clock),
      quiet_step_(static_cast<std::int64_t>(std::min<double>(std::ceil(setup.sources_end() / clock_.step),
                                                             static_cast<double>(clock_.steps + 1)))),
      follows_decay_((clock_.decay > 0 || !setup.recording.spectra().empty()) && quiet_step_ <= clock_.steps),
      round_trip_(round_trip_in_steps(setup)) {
  for (const SpectrumRequest& request : setup.recording.spectra()) {
    spectra_.emplace_back(request, setup, quiet_step_);
    stride_ = std::max<std::int64_t>(stride_, request.sampling.stride);
    if (request.sampling.sine) at_the_end_ = {last_quarter(sine_frequency(request, setup), clock_)};
  }
  if (follows_decay_ && !spectra_.empty()) {
    const std::int64_t interval = std::max((clock_.steps - quiet_step_) / 8, quiet_step_ / 64);
    for (const auto& [steps, count] : {std::pair{interval, many_looks}, {interval / 8, few_looks}})
      at_the_end_.push_back({clock_.steps, std::max<std::int64_t>(steps / stride_, 4) * stride_, count});
  }
}

std::int64_t Settling::next_for_peak(std::int64_t step) const {
  if (!follows_decay_ || step >= quiet_step_) return clock_.steps + 1;
  // Without spectra the peak decides when the run ends, and has to be known better.
  const std::int64_t looks = spectra_.empty() ? 12 : 6;
  return std::min(quiet_step_, round_up(step + 1, std::max<std::int64_t>(ceil_div(quiet_step_, looks), 1)));
}

/// A look costs some tens of steps, and a run overshoots by half an interval.
std::int64_t Settling::interval_before(std::int64_t step) const {
  const std::int64_t shortest = round_up(std::max<std::int64_t>(256, quiet_step_ / 16), stride_);
  const auto eighths =
      static_cast<std::uint64_t>(std::max<std::int64_t>(step - 1 - quiet_step_, 0) / shortest / 8);
  return shortest * std::max<std::int64_t>(1, static_cast<std::int64_t>(std::bit_floor(eighths)));
}

/// The first looks come early, so that a run can end as soon as its sources are off.
std::int64_t Settling::next_for_decay(std::int64_t step) const {
  if (!follows_decay_ || clock_.decay == 0) return clock_.steps + 1;
  const std::int64_t interval = interval_before(step + 1);
  if (step >= quiet_step_) return quiet_step_ + round_up(step + 1 - quiet_step_, interval);
  const std::int64_t early_looks = spectra_.empty() ? 0 : few_looks - 1;
  return quiet_step_ - std::min(early_looks, (quiet_step_ - step - 1) / interval) * interval;
}

bool Settling::is_for_the_end(std::int64_t step) const {
  return std::ranges::any_of(at_the_end_, [&](const Looks& looks) { return looks.has(step); });
}

std::int64_t Settling::next_look(std::int64_t step) const {
  std::int64_t next = std::min(next_for_peak(step), next_for_decay(step));
  for (const Looks& looks : at_the_end_) {
    if (step < looks.last)
      next = std::min(next, std::max(looks.first(),
                                     looks.last - (looks.last - step - 1) / looks.interval * looks.interval));
  }
  return next;
}

void Settling::look(std::int64_t step, rules::Energy energy, const ReadGauges& read) {
  // The looks for the end must leave no trace in a run that is extended.
  if (is_for_decay(step) || next_for_peak(step - 1) == step)
    peak_ = {std::max(peak_.stored, energy.stored), std::max(peak_.changing, energy.changing)};
  if (!is_for_decay(step) && !is_for_the_end(step)) return;

  const std::int64_t oldest = step - (many_looks - 1) * interval_before(step + 1);
  const auto is_stale = [&](std::int64_t earlier) { return earlier < oldest && !is_for_the_end(earlier); };
  std::erase_if(energies_, [&](const auto& entry) { return is_stale(entry.first); });
  energies_[step] = energy;
  for (int request = 0; SpectrumWatch & spectrum : spectra_) {
    spectrum.forget_if(is_stale);
    if (follows_decay_ || spectrum.has_sine()) spectrum.add(step, read(request));
    ++request;
  }
  has_settled_ = is_settled_at(step);
}

void Settling::serialize(const Archive& archive, std::int64_t step) {
  archive.require_unchanged("quiet_step", follows_decay_ ? static_cast<double>(quiet_step_) : -1);
  archive.serialize("peak_stored", peak_.stored);
  archive.serialize("peak_changing", peak_.changing);
  // A checkpoint of version 1.0.0 has no looks.
  if (archive.is_loading() && !archive.has_part("energies")) return;
  std::vector<double> rows;
  for (const auto& [at, energy] : energies_)
    rows.insert(rows.end(), {static_cast<double>(at), energy.stored, energy.changing});
  archive.serialize("energies", rows);
  for (std::size_t i = 0; i + 3 <= rows.size(); i += 3)
    energies_[static_cast<std::int64_t>(rows[i])] = {rows[i + 1], rows[i + 2]};
  for (std::size_t i = 0; i < spectra_.size(); ++i)
    spectra_[i].serialize(archive.part("gauges_" + std::to_string(i)));
  // `time.decay` may have changed.
  if (archive.is_loading()) has_settled_ = energies_.contains(step) && is_settled_at(step);
}

double Settling::energy_left(std::int64_t step) const {
  const rules::Energy energy = energies_.at(step);
  const auto share = [](double now, double peak) { return now > 0 ? now / std::max(now, peak) : 0; };
  const double stored = share(energy.stored, peak_.stored);
  // Charge that a source has left behind keeps a static field for ever. Its energy is large, but hardly
  // changes.
  const double changing = share(energy.changing, peak_.changing);
  return changing < 1e-3 * stored ? changing : stored;
}

double Settling::expected_end(std::int64_t step) const {
  if (!follows_decay_ || clock_.decay == 0) return HUGE_VAL;
  if (has_settled_) return clock_.time_at(step);
  const double unknown = 2 * std::max(setup_.busy_until(), clock_.time_at(step));
  if (energies_.size() < 2) return unknown;
  const std::int64_t first = energies_.begin()->first;
  const std::int64_t last = energies_.rbegin()->first;
  const double energy = energy_left(last);
  const double rate = std::log(energy_left(first) / energy) / clock_.time_at(last - first);
  // While a pulse is still on its way, its energy says nothing of the end.
  if (energy > 0.5 || !(rate > 0)) return unknown;
  return std::max(clock_.time_at(last) + std::log(energy / clock_.decay) / rate, 1.05 * clock_.time_at(step));
}

/// Slow light takes longer than the materials say, so the more energy is at stake, the longer the wait.
bool Settling::has_arrived(std::int64_t step, double energy) const {
  const double round_trips = energy > 1e-3 ? 10 : 2;
  return static_cast<double>(step - (follows_decay_ ? quiet_step_ : 0)) >= round_trips * round_trip_;
}

std::vector<Shortfall> Settling::shortfalls(std::size_t request, const Looks& looks) const {
  const Mesh& mesh = setup_.space.mesh();
  const double field =
      std::sqrt(std::max(peak_.stored, energies_.at(looks.last).stored) /
                (setup_.space.vacuum.permittivity() * mesh.x().length() * mesh.y().length()));
  std::vector<double> sizes = spectra_[request].sizes(looks.last, field);
  if (const std::optional<int> incident = spectra_[request].incident())
    std::ranges::transform(sizes, spectra_[*incident].sizes(looks.last, field), sizes.begin(),
                           std::ranges::max);
  return spectra_[request].shortfalls(looks, sizes);
}

bool Settling::are_spectra_right(const Looks& looks) const {
  // Below this the sums of float32 fields are rounding error.
  constexpr double finest_error = 2e-5;
  // Roughly the error that the fraction `time.decay` of the energy can cause, where the source is strongest.
  const double asked = std::max(5 * std::sqrt(clock_.decay), finest_error);
  const double energy = energy_left(looks.last);
  for (std::size_t request = 0; request < spectra_.size(); ++request) {
    if (!spectra_[request].has(looks)) return false;
    const std::vector<Shortfall> found = shortfalls(request, looks);
    // What fades soon uncovers what it hides.
    const double horizon = energy > clock_.decay && is_fading(found) ? longest_horizon : long_horizon;
    const auto is_right = [&](const Shortfall& shortfall) {
      const double allowed = std::min(tolerated_error, asked / shortfall.excitation) /
                             setup_.recording.spectra()[request].gauging.leverage;
      return shortfall.tail <= std::max(allowed, finest_error) &&
             hidden_line(shortfall, energy, spectra_[request].bandwidth()) * horizon <= tolerated_error;
    };
    if (!std::ranges::all_of(found, is_right)) return false;
  }
  return true;
}

bool Settling::is_settled_at(std::int64_t step) const {
  if (step < quiet_step_ || !is_for_decay(step)) return false;
  const double energy = energy_left(step);
  const bool has_decayed = energy < 1 && energy <= clock_.decay;
  // A probe sees every mode.
  if (!has_decayed && (spectra_.empty() || !setup_.recording.traces().empty())) return false;
  if (spectra_.empty()) return true;

  const Looks many{step, interval_before(step), many_looks};
  if (has_decayed && energy <= harmless_energy)
    return are_spectra_right({step, many.interval, few_looks}) || are_spectra_right(many);
  if (!has_arrived(step, energy) || !energies_.contains(many.first())) return false;
  // A mode that no monitor sees is waited for only if it will soon be gone.
  const bool is_nearly_gone = energy * std::pow(energy / energy_left(many.first()), 2) <= clock_.decay;
  return (has_decayed || !is_nearly_gone) && are_spectra_right(many);
}

Doubt Settling::worst_ringing(std::size_t request, Looks looks, double horizon) const {
  const SpectrumWatch& spectrum = spectra_[request];
  double energy = energy_left(looks.last);
  Doubt worst{Doubt::Cause::ringing, setup_.recording.spectra()[request].sampling.frequencies.front(), 0};
  // A run that was extended by a little lacks the earlier looks, and may have only its energy to go by.
  if (!spectrum.has(looks)) looks.count = few_looks;
  if (!spectrum.has(looks)) return {worst.cause, worst.frequency, energy * horizon};
  // A narrow line has only the part of the energy that lasts.
  if (const double before = energy_left(looks.last - 2 * looks.interval); before > energy)
    energy *= energy / before;
  for (const Shortfall& shortfall : shortfalls(request, looks)) {
    const double error =
        std::max(shortfall.tail, hidden_line(shortfall, energy, spectrum.bandwidth()) * horizon);
    if (error > worst.error) worst = {worst.cause, shortfall.frequency, error};
  }
  return worst;
}

Doubt Settling::doubt_about_pulse(std::size_t request) const {
  const double energy = energy_left(clock_.steps);
  const Doubt doubt = worst_ringing(request, at_the_end_.front(), short_horizon);
  if (energy <= harmless_energy) {
    // The last of the pulse may have passed only just now.
    const Doubt lately = worst_ringing(request, at_the_end_.back(), long_horizon);
    if (lately.error <= notable_error) return lately;
  }
  if (energy > notable_energy && std::sqrt(energy) > doubt.error && !has_arrived(clock_.steps, energy))
    return {Doubt::Cause::in_transit, doubt.frequency, std::sqrt(energy)};
  return doubt;
}

Doubt Settling::doubt_about_sine(std::size_t request) const {
  const Looks& looks = at_the_end_.front();
  const std::vector<Shortfall> found = shortfalls(request, looks);
  if (found.empty()) return {Doubt::Cause::not_steady, 0, 0};
  const Doubt doubt{Doubt::Cause::not_steady, found.front().frequency, found.front().tail};
  if (doubt.error > notable_error || !energies_.contains(looks.first())) return doubt;

  // A front that is still advancing makes the energy rise. With its change, the energy hardly swings.
  constexpr double notable_rise = 0.05;
  const double change_per_step =
      2 *
      std::sin(std::numbers::pi * sine_frequency(setup_.recording.spectra()[request], setup_) * clock_.step);
  const auto level = [&](std::int64_t step) {
    return energies_.at(step).stored + energies_.at(step).changing / change_per_step / change_per_step;
  };
  const double rise = 1 - level(looks.first()) / level(looks.last);
  if (rise > notable_rise && !has_arrived(looks.last, rise))
    return {Doubt::Cause::in_transit, doubt.frequency, std::sqrt(rise)};
  return doubt;
}

std::optional<Doubt> Settling::doubt_about(int request) const {
  const SpectrumWatch& spectrum = spectra_[request];
  if (!follows_decay_ && !spectrum.is_steady()) return Doubt{Doubt::Cause::source_on, 0, HUGE_VAL};
  if (spectrum.is_steady() && !spectrum.has_sine()) return std::nullopt;
  if (has_settled_ || !energies_.contains(clock_.steps)) return std::nullopt;
  const Doubt doubt = spectrum.is_steady() ? doubt_about_sine(request) : doubt_about_pulse(request);
  return doubt.error > notable_error ? std::optional(doubt) : std::nullopt;
}

double Settling::likely_error(int request) const {
  if (const std::optional<Doubt> doubt = doubt_about(request)) return doubt->error;
  if (energies_.empty() || !follows_decay_) return 0;
  return std::min(tolerated_error, std::sqrt(energy_left(energies_.rbegin()->first)));
}

}  // namespace stencilsim::fdtd
