#include "solver/pictures/thinned_curve.hpp"

namespace stencilsim::pictures {

void ThinnedCurve::add(Point point) {
  const double fraction = x_->fraction(point[0]);
  if (!std::isfinite(fraction)) return;
  if (!is_plottable(point[1])) point[1] = NAN;
  const auto index = static_cast<int>(std::clamp(fraction * columns_, 0.0, columns_ - 1.0));
  auto column = std::ranges::lower_bound(filled_, index, {}, &Column::index);
  if (column == filled_.end() || column->index != index)
    column = filled_.insert(column, {index, point, point});
  if (point[1] < column->lowest[1] || std::isnan(column->lowest[1])) column->lowest = point;
  if (point[1] > column->highest[1] || std::isnan(column->highest[1])) column->highest = point;
}

std::vector<Point> ThinnedCurve::points() const {
  std::vector<Point> points;
  for (const Column& column : filled_) {
    const bool rises = x_->fraction(column.lowest[0]) <= x_->fraction(column.highest[0]);
    points.push_back(rises ? column.lowest : column.highest);
    if (column.lowest[1] < column.highest[1]) points.push_back(rises ? column.highest : column.lowest);
  }
  return points;
}

std::vector<double> ThinnedCurve::peaks() const {
  std::vector<double> peaks(columns_, NAN);
  const Column* before = nullptr;
  for (const Column& column : filled_) {
    peaks[column.index] = column.peak();
    for (int i = before != nullptr ? before->index + 1 : column.index; i < column.index; ++i) {
      peaks[i] = std::lerp(before->peak(), column.peak(),
                           static_cast<double>(i - before->index) / (column.index - before->index));
    }
    before = &column;
  }
  return peaks;
}

}  // namespace stencilsim::pictures
