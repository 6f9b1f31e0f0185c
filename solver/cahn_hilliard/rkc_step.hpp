#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "solver/cahn_hilliard/rkc_weights.hpp"
#include "solver/cahn_hilliard/workspace.hpp"

namespace stencilsim::cahn_hilliard {

/// More would lose too much to rounding, which grows as the square of the stages.
inline constexpr int max_rkc_stages = 5000;

/// Takes one RKC step from a state, and leaves that state as it is.
template <class Real>
class RkcStep {
 public:
  static constexpr int fields = 5;

  explicit RkcStep(const Workspace<Real>& space)
      : space_(space),
        rate_engine_(make_engine<rules::RateOf<Real>>(space.grid(), {.max_steps = 1})),
        stage_engine_(make_engine<rules::RkcStage<Real>>(space.grid())),
        weights_(space.grid().device(), max_rkc_stages) {}

  /// Must come before the first step from a state.
  void start_from(const Field<Real>& start) { evaluate(start, start_rate_); }

  /// The result is in end().
  void take(const Field<Real>& start, double step, int stages) {
    upload_weights(step, stages);
    // The first stage ignores the older change, but that has to be finite.
    stage_engine_->advance({space_.equation(), weights_.data()},
                           {{{&start, &end_, &spare_},
                             {},
                             {&space_.walls()},
                             {&start, &older_, &older_spare_},
                             {&start},
                             {&start_rate_}}},
                           stages);
    evaluations_ += stages - 1;
  }

  [[nodiscard]] Field<Real>& end() { return end_; }
  [[nodiscard]] const Field<Real>& start_rate() const { return start_rate_; }

  /// For estimating the error. It lasts until the next step.
  const Field<Real>& evaluate_end_rate() {
    evaluate(end_, spare_);
    return spare_;
  }
  /// In place of start_from(), when the next step starts at that end.
  void reuse_end_rate() { std::swap(start_rate_, spare_); }

  std::optional<Fault> take_fault() { return stage_engine_->take_fault(); }
  [[nodiscard]] std::int64_t evaluations() const { return evaluations_; }

 private:
  void evaluate(const Field<Real>& c, Field<Real>& rate) {
    rate_engine_->advance({space_.equation()}, {{{&c}, {}, {&space_.walls()}, {.to = &rate}}}, 1);
    ++evaluations_;
  }

  void upload_weights(double step, int stages) {
    if (std::exchange(uploaded_, {step, stages}) == std::pair(step, stages)) return;
    const double scaled = step * space_.physics().step_scale();
    std::vector<rules::RkcWeights<Real>> weights;
    for (const auto [last, older, rate, start_rate] : rkc_weights(stages)) {
      weights.push_back({static_cast<Real>(last), static_cast<Real>(older), static_cast<Real>(rate * scaled),
                         static_cast<Real>(start_rate * scaled)});
    }
    weights_.upload(weights);
  }

  const Workspace<Real>& space_;
  std::unique_ptr<Engine<rules::RateOf<Real>>> rate_engine_;
  std::unique_ptr<Engine<rules::RkcStage<Real>>> stage_engine_;
  Buffer<rules::RkcWeights<Real>> weights_;
  std::pair<double, int> uploaded_;
  Field<Real> start_rate_{space_.grid()};
  Field<Real> end_{space_.grid()};
  Field<Real> spare_{space_.grid()};
  Field<Real> older_{space_.grid()};
  Field<Real> older_spare_{space_.grid()};
  std::int64_t evaluations_ = 0;
};

}  // namespace stencilsim::cahn_hilliard
