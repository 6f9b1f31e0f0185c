#include "solver/equations/error_scales.hpp"

#include <algorithm>
#include <cmath>

#include "solver/equations/fastest_rate.hpp"

namespace stencilsim::equations {

/// A faint departure from a steady state is followed on its own scale while it grows, and also while it
/// decays if steps are short anyway. The step need not fall far below the fastest time scale, since nothing
/// grows faster.
double ErrorScales::allowed_in_faint_motion(const Attempt& attempt, std::size_t field, double scale) const {
  const double early = attempt.outcome.fields[field].early_changes.size();
  const double late = attempt.outcome.fields[field].late_changes.size();
  const double motion = std::max(early, late);
  // The error of a step goes as its length cubed, and its change as its length.
  const double resolved_growth = std::cbrt(attempt.tolerance);
  // Slow growth needs no shorter step, and at rest rounding alone makes the rates rise and fall.
  const bool grows = late - early > 2 * resolved_growth * early + 100 * attempt.step * rate_noise_[field];
  const bool is_followed = motion < scale / 100 && attempt.step * attempt.spectral_radius > 0.2 &&
                           (grows || attempt.outcome.is_third_order);
  return is_followed ? resolved_growth * resolved_growth * motion : HUGE_VAL;
}

/// A field that decays may grow back, so it is followed until the rounding of the others drives it, or until
/// it vanishes in a finite time. Either counts only far below its largest size, since a rate that jumps looks
/// noisy.
double ErrorScales::floor_of(const Attempt& attempt, std::size_t field, double largest_size) const {
  const double extinct = 1e-8 * attempt.tolerance * largest_size;
  if (attempt.step < instant * attempt.time) return extinct;
  return std::min(20 * attempt.step * rate_noise_[field], extinct);
}

double ErrorScales::relative_error(const Attempt& attempt, std::size_t field, double time_scale) const {
  const Range before = attempt.before[field];
  const Range errors = attempt.outcome.fields[field].errors;
  const Range after = attempt.outcome.fields[field].values;
  if (errors.size() == 0) return 0;
  const Range earlier = Range(visited_[field]) += before;
  const Range visited = Range(earlier) += after;
  const double size = std::max(before.size(), after.size());
  // The estimate holds the rounding of the rates, times the step.
  const double stiffness = attempt.step * attempt.spectral_radius;
  const double noise = size * (20 * rounding_ + std::min(2 * rounding_ * stiffness, 1e-9));
  const double least =
      std::max({noise, floor_of(attempt, field, visited.size()), negligible_size(rounding_)});
  const auto allowed = [&](double scale) {
    return std::max(std::min(attempt.tolerance * scale, allowed_in_faint_motion(attempt, field, scale)),
                    least);
  };
  if (given_[field]) return errors.size() / std::max(attempt.tolerance * *given_[field], noise);

  // A field that starts uniform, and grows as a power of t, has the same relative error at any step. One very
  // short step gives it a scale.
  const bool is_born = before.width() < std::max(after.width(), errors.width()) / 2 ||
                       earlier.width() < std::max(visited.width(), errors.size()) / 2;
  const bool is_very_short =
      stiffness < 0.01 && attempt.step < std::max(instant, 100 * rounding_) * time_scale;
  const double width = std::max(before.width(), after.width());
  const double shared_scale = std::max(width, std::min(size, visited.width()));
  // A field that has become uniform has only its rounding for a pattern.
  const double pattern_scale = width > 100 * rounding_ * size ? width : shared_scale;
  const double error = std::max(errors.width() / 2 / allowed(pattern_scale),
                                std::abs(errors.middle()) / allowed(shared_scale));
  return is_born && is_very_short ? std::min(error, 0.5) : error;
}

void ErrorScales::visit(const std::vector<Range>& ranges) {
  for (std::size_t i = 0; i < ranges.size(); ++i) visited_[i] += ranges[i];
}

void ErrorScales::serialize(const Archive& archive) {
  serialize_ranges(archive, "visited", visited_);
  archive.serialize("rate_noise", std::span(rate_noise_));
}

void serialize_ranges(const Archive& archive, const std::string& name, std::vector<Range>& ranges) {
  std::vector<double> ends;
  for (const Range range : ranges) ends.insert(ends.end(), {range.low, range.high});
  archive.serialize(name, std::span(ends));
  for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i] = {ends[2 * i], ends[2 * i + 1]};
}

}  // namespace stencilsim::equations
