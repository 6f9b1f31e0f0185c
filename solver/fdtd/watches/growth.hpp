// The last line of defence: a passive structure holds no more energy than its sources can have given it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/rules/yee_observers.hpp"
#include "solver/fdtd/recording/setup.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::fdtd {

/// Tells from rare looks at the energy whether it grows without a source to explain it.
class GrowthWatch {
 public:
  /// What is known of a run beforehand.
  struct Drive {
    /// The most that a value of 1 of each signal adds to the root of the energy in a step.
    std::vector<double> strengths;
    /// Whether each signal belongs to a sine.
    std::vector<bool> is_steady;
    /// The step from which the sines repeat themselves; infinite if they never do.
    double steady_from = HUGE_VAL;
    /// Whether much of the energy may lie where it is not counted: in poles, or at a source in the absorber.
    bool hides_energy = false;

    static Drive of(const Setup& setup);
  };

  explicit GrowthWatch(const Drive& drive);

  /// The first step after this one at which the watch looks. That does not depend on the run's end.
  [[nodiscard]] static std::int64_t next_look(std::int64_t step);

  /// Takes the signals of the steps that have been made, a row for each.
  void add_signals(std::span<const double> rows);
  /// The most energy that the sources can have given so far.
  [[nodiscard]] double supply() const;

  /// Whether the sources cannot account for this energy, which may be from any step after the last look.
  [[nodiscard]] bool is_unexplained(std::int64_t step, rules::Energy energy) const;
  void remember(std::int64_t step, rules::Energy energy);
  /// Drops the earlier looks, for fields that did not start at rest.
  void forget() { looks_.clear(); }

  /// Serializes the watch as a part of `parent`, which a checkpoint may lack.
  void serialize(const Archive& parent);

 private:
  struct Look {
    double step = 0;
    rules::Energy energy;
    /// The sums of the signals' sizes times their strengths.
    double pulse_dose = 0;
    double sine_dose = 0;
  };

  [[nodiscard]] Look look_at(std::int64_t step, rules::Energy energy) const;
  [[nodiscard]] bool outgrows(const Look& now, const Look& earlier) const;
  [[nodiscard]] bool keeps_rising(const Look& now) const;

  /// The signals' strengths, with 0 for sines in the first list and for pulses in the second.
  std::vector<double> pulse_strengths_;
  std::vector<double> sine_strengths_;
  double steady_from_;
  bool hides_energy_;
  double pulse_dose_ = 0;
  double sine_dose_ = 0;
  /// The first look is the state of rest, unless the run was resumed without its looks.
  std::vector<Look> looks_{Look{}};
};

}  // namespace stencilsim::fdtd
