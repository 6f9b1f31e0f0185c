#include "solver/design/optimizer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/philox.hpp"
#include "solver/design/ascent.hpp"

namespace stencilsim::design {
namespace {

struct Stage {
  double steepness;
  /// The weight of narrow features, over the objective's size. A sudden large one wrecks a design.
  double penalty;
};
constexpr std::array<Stage, 5> stages{{{8, 0}, {8, 0.1}, {16, 0.6}, {32, 4}, {64, 40}}};

/// A longer stage is made of several climbs, since each keeps all its gradients.
constexpr int longest_climb = 40;
/// How far the variables move in the first step of a climb, as a root mean square.
constexpr double first_step = 0.015;

/// A start may have a symmetry that makes the gradient 0, as an even one has for an odd mode.
Density roughened(Density density, const PixelGrid& grid, double radius) {
  constexpr double roughness = 0.02;
  for (int pixel = 0; pixel < grid.size(); ++pixel) {
    const auto [y, x] = std::div(pixel, grid.width());
    const double noise = uniform_noise(0, static_cast<int>(x * grid.mesh.x().spacing / radius),
                                       static_cast<int>(y * grid.mesh.y().spacing / radius));
    density[pixel] = std::lerp(density[pixel], noise, 2 * roughness);
  }
  return density;
}

double sum_over(const std::vector<int>& orbit, const Density& values) {
  return std::accumulate(orbit.begin(), orbit.end(), 0.0,
                         [&](double sum, int pixel) { return sum + values[pixel]; });
}

double root_mean_square(std::span<const double> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   static_cast<double>(values.size()));
}

}  // namespace

void Score::serialize(const Archive& archive) {
  archive.serialize("objective", objective);
  archive.serialize("smooth", smooth);
  archive.serialize("gradient", gradient);
  archive.serialize("size", size);
}

Optimizer::Optimizer(const PixelGrid& grid, const Density& initial, int iterations)
    : grid_(grid),
      filter_(grid, filter_radius(grid)),
      iterations_(iterations),
      pixels_(roughened(initial, grid, filter_.radius())) {
  // A start that is a finished design is not given up for a worse one.
  const auto solid = std::ranges::count(initial, 1);
  if (solid > 0 && solid < grid.size() && solid + std::ranges::count(initial, 0) == grid.size())
    add_candidate(initial);
}

void Optimizer::go_on(const Evaluate& evaluate, const std::function<void()>& look) {
  while (stage_ < polishing) climb(evaluate, look);
  if (stage_ == polishing) polish(evaluate, look);
}

void Optimizer::record(const Score& score, const Density& density) {
  double grey = 0;
  for (const double value : density) grey += 4 * value * (1 - value);
  history_.insert(history_.end(), {evaluations() + 1.0, score.objective, grey / grid_.size()});
}

void Optimizer::climb(const Evaluate& evaluate, const std::function<void()>& look) {
  static_assert(stages.size() == polishing);
  const Stage stage = stages.at(stage_);
  const auto stage_end = static_cast<int>((stage_ + 1) * (iterations_ - iterations_ / 4) / polishing);
  const int length = std::min(longest_climb, stage_end - evaluations() + static_cast<int>(scores_.size()));
  const std::vector<std::vector<int>> orbits = grid_.orbits();
  std::vector<double> start;
  start.reserve(orbits.size());
  for (const std::vector<int>& orbit : orbits)
    start.push_back(std::min(1.0, sum_over(orbit, pixels_) / static_cast<double>(orbit.size())));

  std::size_t calls = 0;
  double scale = 0;
  double best_value = -HUGE_VAL;
  double best_size = 0;
  Density best = pixels_;
  const auto landscape = [&](std::span<const double> point, std::span<double> gradient) {
    Density variables(grid_.size());
    for (std::size_t i = 0; i < orbits.size(); ++i) {
      for (const int pixel : orbits[i]) variables[pixel] = point[i];
    }
    const Projection projection(grid_, filter_, stage.steepness, variables);
    if (calls == scores_.size()) {
      record(scores_.emplace_back(evaluate(projection.density())), projection.density());
      look();
    }
    const Score& score = scores_[calls++];
    if (std::isnan(score.objective)) {
      // A poor value makes the line search turn back.
      std::ranges::fill(gradient, 0);
      return calls > 1 ? (best_value - best_size) * scale : 0;
    }
    const auto [value, by_pixel] = projection.penalised(score.smooth, score.gradient, stage.penalty * size_);
    for (std::size_t i = 0; i < orbits.size(); ++i) gradient[i] = sum_over(orbits[i], by_pixel);
    if (value > best_value) std::tie(best_value, best_size, best) = std::tuple(value, score.size, variables);
    // NLopt's first step depends on the size of the gradient.
    if (calls == 1) scale = root_mean_square(gradient) > 0 ? first_step / root_mean_square(gradient) : 1;
    for (double& slope : gradient) slope *= scale;
    return value * scale;
  };
  if (length > 0) ascend(start, length, landscape);

  if (std::cmp_less(calls, length) || evaluations() >= stage_end) ++stage_;
  pixels_ = std::move(best);
  size_ = std::max(size_, best_size);
  scores_.clear();
  if (stage_ < polishing) return;
  add_candidate(filter_.applied_to(pixels_));
  pixels_.assign(candidates_.begin(), candidates_.begin() + grid_.size());
}

void Optimizer::add_candidate(const Density& density) {
  BinaryDesign binary(grid_, density);
  binary.repair();
  std::ranges::copy(binary.density(), std::back_inserter(candidates_));
  const auto outline = std::ranges::count_if(
      binary.orbits(), [&](const auto& orbit) { return binary.is_on_outline(orbit[0]); });
  batch_ = 1 + outline / 20;
}

void Optimizer::try_candidates(const Evaluate& evaluate, const std::function<void()>& look) {
  while (!candidates_.empty() && evaluations() < iterations_) {
    const Density candidate(candidates_.begin(), candidates_.begin() + grid_.size());
    Score score = evaluate(candidate);
    record(score, candidate);
    candidates_.erase(candidates_.begin(), candidates_.begin() + grid_.size());
    if (scores_.empty() || std::isnan(scores_.front().objective) ||
        score.objective > scores_.front().objective) {
      pixels_ = candidate;
      scores_ = {std::move(score)};
    }
    look();
  }
}

std::vector<const std::vector<int>*> Optimizer::flip_the_best(BinaryDesign& trial) const {
  std::vector<std::pair<double, const std::vector<int>*>> promises;
  for (const std::vector<int>& orbit : trial.orbits()) {
    const double gain = sum_over(orbit, scores_.front().gradient) * (1 - 2 * pixels_[orbit.front()]);
    if (gain > 0 && trial.is_on_outline(orbit.front())) promises.emplace_back(gain, &orbit);
  }
  std::ranges::sort(promises, std::greater());
  std::vector<const std::vector<int>*> flipped;
  for (const auto& [gain, orbit] : promises) {
    if (std::ssize(flipped) < batch_ && trial.try_flipping(*orbit)) flipped.push_back(orbit);
  }
  return flipped;
}

/// Flips pixels along the outlines, a batch at a time, and keeps those batches that help.
void Optimizer::polish(const Evaluate& evaluate, const std::function<void()>& look) {
  try_candidates(evaluate, look);
  while (evaluations() < iterations_) {
    BinaryDesign trial(grid_, pixels_);
    const std::vector<const std::vector<int>*> flipped = flip_the_best(trial);
    if (flipped.empty()) break;
    Score score = evaluate(trial.density());
    record(score, trial.density());
    if (score.objective > scores_.front().objective) {
      pixels_ = trial.density();
      scores_.front() = std::move(score);
      batch_ = std::ssize(flipped) + ceil_div<std::int64_t>(std::ssize(flipped), 4);
    } else {
      batch_ = std::max<std::int64_t>(1, std::ssize(flipped) / 3);
      // A single flip that fails is not tried again.
      if (flipped.size() == 1)
        std::ranges::for_each(*flipped[0], [&](int pixel) { scores_[0].gradient[pixel] = 0; });
    }
    look();
  }
  scores_.clear();
  ++stage_;
}

void Optimizer::serialize(const Archive& archive) {
  archive.serialize("stage", stage_);
  archive.serialize("pixels", std::span(pixels_));
  archive.serialize("size", size_);
  archive.serialize("candidates", candidates_);
  archive.serialize("batch", batch_);
  archive.serialize("history", history_);
  std::int64_t count = std::ssize(scores_);
  archive.serialize("scores", count);
  scores_.resize(count);
  for (std::size_t i = 0; i < scores_.size(); ++i)
    scores_[i].serialize(archive.part("score_" + std::to_string(i)));
}

}  // namespace stencilsim::design
