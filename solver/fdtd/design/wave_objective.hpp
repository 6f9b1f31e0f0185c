#pragma once

#include "solver/design/objective.hpp"
#include "solver/fdtd/stepping/study.hpp"

namespace stencilsim::fdtd {

/// A design's objective, bound to the monitors that it names.
class WaveObjective {
 public:
  /// Call it once the monitors have been read.
  WaveObjective(const Value& keys, const Value& monitors, const Study& study);

  /// The requests that it reads, all with the same sampling.
  [[nodiscard]] std::vector<int> requests() const;
  [[nodiscard]] double value_in(WaveModel& model) const;

  struct Linearised {
    design::Objective::Outcome outcome;
    /// By frequency.
    std::vector<std::vector<Slope>> slopes;
  };
  /// Empty if the objective or a slope is not finite.
  [[nodiscard]] std::optional<Linearised> linearised_in(WaveModel& model,
                                                        design::Objective::Kinks kinks) const;

  /// The key `maximize`, and what to say of it where it is not finite.
  [[nodiscard]] const Value& key() const { return formulas_; }
  static constexpr const char* not_finite =
      "has no finite value or slope at this density. The likely cause is a logarithm or a root of 0 or less, "
      "a division by 0, or a port whose order carries no wave";

 private:
  /// By frequency, and then by variable.
  [[nodiscard]] Measurands::Table measure(WaveModel& model) const;

  Value formulas_;
  design::Objective objective_;
  std::map<std::string, Measurands> monitors_;
};

}  // namespace stencilsim::fdtd
