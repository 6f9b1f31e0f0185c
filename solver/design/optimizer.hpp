// Topology optimisation: a grey density climbs under ever steeper projections, and is then made binary and
// polished. See docs/methods.md.
#pragma once

#include <functional>

#include "solver/design/binary_design.hpp"
#include "solver/design/projection.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::design {

/// What an evaluation finds at a density.
struct Score {
  /// NaN where the objective or its gradient is not finite. The gradient is then 0.
  double objective = 0;
  /// A stand-in for the objective that has no kinks, and its gradient by the pixels.
  double smooth = 0;
  Density gradient = {};
  /// The size of the values that the objective is made of.
  double size = 0;

  void serialize(const Archive& archive);
};

class Optimizer {
 public:
  using Evaluate = std::function<Score(const Density&)>;
  static constexpr std::array history_columns{"iteration", "objective", "grey"};

  /// `iterations` is the most evaluations.
  Optimizer(const PixelGrid& grid, const Density& initial, int iterations);

  /// Goes on to the end, and calls `look` after each evaluation. Either function may throw, or serialize the
  /// optimizer. It then goes on later as if nothing had happened.
  void go_on(const Evaluate& evaluate, const std::function<void()>& look);

  [[nodiscard]] bool is_over() const { return stage_ > polishing; }
  [[nodiscard]] int evaluations() const { return static_cast<int>(history_.size() / history_columns.size()); }
  /// A row for each evaluation.
  [[nodiscard]] const std::vector<double>& history() const { return history_; }
  /// The result, once it is over.
  [[nodiscard]] const Density& design() const { return pixels_; }

  void serialize(const Archive& archive);

 private:
  /// The stages before this one climb.
  static constexpr int polishing = 5;

  void climb(const Evaluate& evaluate, const std::function<void()>& look);
  void add_candidate(const Density& density);
  void try_candidates(const Evaluate& evaluate, const std::function<void()>& look);
  void polish(const Evaluate& evaluate, const std::function<void()>& look);
  /// Flips up to `batch_` of the orbits that promise most, and returns them.
  std::vector<const std::vector<int>*> flip_the_best(BinaryDesign& trial) const;
  void record(const Score& score, const Density& density);

  PixelGrid grid_;
  ConicFilter filter_;
  int iterations_;
  std::int64_t stage_ = 0;
  /// The variables at the start of the present climb or, from the polishing on, the best design so far.
  Density pixels_;
  /// The scores of the present climb. NLopt cannot store its state, so it is led through them again. While
  /// polishing, only that of the best design.
  std::vector<Score> scores_;
  /// The largest Score::size at the end of a climb.
  double size_ = 0;
  /// The binary designs from which the polishing may start, one after another, that are still to be
  /// evaluated.
  std::vector<double> candidates_;
  std::int64_t batch_ = 0;
  std::vector<double> history_;
};

}  // namespace stencilsim::design
