#pragma once

#include "solver/phase_field/stepping/control.hpp"

namespace stencilsim::equations {

using namespace phase_field;

/// What the local errors of fields are measured against, when nothing is known of those beforehand.
///
/// The largest error counts, so the accuracy does not depend on how much of the grid is at rest. The part
/// that differs from cell to cell is relative to the field's range, so a faint pattern is followed as closely
/// as a strong one. The part that all cells share is relative to how far the field has moved, or to its size
/// if that is less.
class ErrorScales {
 public:
  /// A step that is shorter than this share of the time so far has met a singular moment.
  static constexpr double instant = 1e-9;

  /// `given` has each field's key `scale`. `rounding` is the precision's epsilon.
  ErrorScales(std::vector<std::optional<double>> given, double rounding)
      : given_(std::move(given)), rounding_(rounding), visited_(given_.size()), rate_noise_(given_.size()) {}

  /// A field's error, over the one that is allowed. `time_scale` is the time so far or, at the start, what
  /// stands for it.
  [[nodiscard]] double relative_error(const Attempt& attempt, std::size_t field, double time_scale) const;
  void visit(const std::vector<Range>& ranges);
  /// See FastestRate::noise.
  void set_rate_noise(std::vector<double> noise) { rate_noise_ = std::move(noise); }
  void serialize(const Archive& archive);

 private:
  [[nodiscard]] double allowed_in_faint_motion(const Attempt& attempt, std::size_t field, double scale) const;
  [[nodiscard]] double floor_of(const Attempt& attempt, std::size_t field, double largest_size) const;

  std::vector<std::optional<double>> given_;
  double rounding_;
  /// All values that each field has had.
  std::vector<Range> visited_;
  std::vector<double> rate_noise_;
};

void serialize_ranges(const Archive& archive, const std::string& name, std::vector<Range>& ranges);

}  // namespace stencilsim::equations
