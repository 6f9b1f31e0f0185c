// When a run has done its work: for `time.decay`, and to tell whether a spectrum was cut short.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "kernels/rules/yee_observers.hpp"
#include "solver/fdtd/watches/spectrum_watch.hpp"

namespace stencilsim::fdtd {

/// Why a spectrum may be wrong at the end of a run, where it is worst, and by what fraction of its phasors.
struct Doubt {
  enum class Cause : std::uint8_t { source_on, ringing, in_transit, not_steady };

  Cause cause;
  double frequency;
  double error;
};

/// Looks at the fields at fixed steps. The looks that can end a run do not depend on `time.end`.
class Settling {
 public:
  /// Gives the sums of a request's gauges.
  using ReadGauges = std::function<std::vector<std::complex<double>>(int request)>;

  explicit Settling(const Setup& setup);

  /// The first step after this one at which a look is due; beyond the run if there is none.
  [[nodiscard]] std::int64_t next_look(std::int64_t step) const;
  void look(std::int64_t step, rules::Energy energy, const ReadGauges& read);
  /// `step` is the step that the run has reached.
  void serialize(const Archive& archive, std::int64_t step);

  /// Whether `time.decay` has ended the run.
  [[nodiscard]] bool has_settled() const { return has_settled_; }
  /// A guess at the time at which it will; infinite if it cannot.
  [[nodiscard]] double expected_end(std::int64_t step) const;
  /// Whether a request's spectrum may have been cut short, and why. Call this once the run is over.
  [[nodiscard]] std::optional<Doubt> doubt_about(int request) const;
  /// Roughly the error that the run's end leaves in a request's phasors, as a fraction of them.
  [[nodiscard]] double likely_error(int request) const;

 private:
  [[nodiscard]] std::int64_t next_for_peak(std::int64_t step) const;
  /// The interval of the looks for `time.decay` that lead up to a step.
  [[nodiscard]] std::int64_t interval_before(std::int64_t step) const;
  [[nodiscard]] std::int64_t next_for_decay(std::int64_t step) const;
  [[nodiscard]] bool is_for_decay(std::int64_t step) const { return next_for_decay(step - 1) == step; }
  [[nodiscard]] bool is_for_the_end(std::int64_t step) const;

  /// The energy that still rings at a step that was looked at, as a fraction of the peak.
  [[nodiscard]] double energy_left(std::int64_t step) const;
  /// Whether any wave that carries so much of the energy has had time to reach a monitor, and to echo.
  [[nodiscard]] bool has_arrived(std::int64_t step, double energy) const;
  [[nodiscard]] std::vector<Shortfall> shortfalls(std::size_t request, const Looks& looks) const;
  [[nodiscard]] bool are_spectra_right(const Looks& looks) const;
  [[nodiscard]] bool is_settled_at(std::int64_t step) const;
  [[nodiscard]] Doubt worst_ringing(std::size_t request, Looks looks, double horizon) const;
  [[nodiscard]] Doubt doubt_about_pulse(std::size_t request) const;
  [[nodiscard]] Doubt doubt_about_sine(std::size_t request) const;

  const Setup& setup_;
  const Clock& clock_;
  /// The first step at which all sources are off; beyond the run if there is none.
  std::int64_t quiet_step_;
  /// Whether the sources fall quiet, and the energy is then of interest.
  bool follows_decay_;
  /// The most steps that a wave may take through the grid and back.
  double round_trip_;
  /// Intervals are multiples of the longest stride, so that they hold equal numbers of samples.
  std::int64_t stride_ = 1;
  /// The looks that judge the run's end: over the later half of the ringing, and over its last moments.
  std::vector<Looks> at_the_end_;
  std::vector<SpectrumWatch> spectra_;
  rules::Energy peak_;
  std::map<std::int64_t, rules::Energy> energies_;
  bool has_settled_ = false;
};

}  // namespace stencilsim::fdtd
