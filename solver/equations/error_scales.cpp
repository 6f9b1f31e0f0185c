#include "solver/equations/error_scales.hpp"

#include <algorithm>
#include <cmath>

#include "solver/equations/fastest_rate.hpp"

namespace stencilsim::equations {

double ErrorScales::relative_error(const Attempt& attempt, std::size_t field, double time_scale) const {
  const Range before = attempt.before[field];
  const auto [squares, errors, after] = attempt.outcome.fields[field];
  if (errors.size() == 0) return 0;
  const Range earlier = Range(visited_[field]) += before;
  const Range visited = Range(earlier) += after;
  const double size = std::max(before.size(), after.size());
  // The estimate holds the rounding of the rates, times the step.
  const double stiffness = attempt.step * attempt.spectral_radius;
  const double noise = size * (20 * rounding_ + std::min(2 * rounding_ * stiffness, 1e-9));
  // A field that decays may grow back, so it is followed until the rounding of the others drives it. A rate
  // that jumps looks noisier than it is, so that excuse holds only far below the field's largest size.
  const double driven_by_rounding =
      std::min(20 * attempt.step * rate_noise_[field], 1e-8 * attempt.tolerance * visited.size());
  const auto allowed = [&](double scale) {
    return std::max({attempt.tolerance * scale, noise, driven_by_rounding, negligible_size(rounding_)});
  };
  if (given_[field]) return errors.size() / std::max(attempt.tolerance * *given_[field], noise);

  // A field that starts uniform, and grows as a power of t, has the same relative error at any step. One very
  // short step gives it a scale.
  const bool is_born = before.width() < std::max(after.width(), errors.width()) / 2 ||
                       earlier.width() < std::max(visited.width(), errors.size()) / 2;
  const bool is_very_short = stiffness < 0.01 && attempt.step < std::max(1e-9, 100 * rounding_) * time_scale;
  const double width = std::max(before.width(), after.width());
  const double error =
      std::max(errors.width() / 2 / allowed(width),
               std::abs(errors.middle()) / allowed(std::max(width, std::min(size, visited.width()))));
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
