#include "solver/pictures/ensemble_curve.hpp"

namespace stencilsim::pictures {

void EnsembleCurve::Moments::include(double value) {
  const double change = value - mean;
  mean += change / ++count;
  squares += change * (value - mean);
}

void EnsembleCurve::Column::end_run() {
  if (within_run.count > 0) over_runs.include(within_run.mean);
  within_run = {};
}

void EnsembleCurve::add(double run, Point point) {
  const double fraction = x_->fraction(point[0]);
  if (!std::isfinite(fraction)) return;
  const auto index = static_cast<int>(std::clamp(fraction * columns_, 0.0, columns_ - 1.0));
  auto column = std::ranges::lower_bound(filled_, index, {}, &Column::index);
  if (column == filled_.end() || column->index != index) column = filled_.insert(column, {index, run});
  if (column->run != run) column->end_run();
  column->run = run;
  column->x.include(point[0]);
  if (is_plottable(point[1])) column->within_run.include(point[1]);
}

std::vector<EnsembleCurve::Sample> EnsembleCurve::samples() const {
  std::vector<Sample> samples;
  for (Column column : filled_) {
    column.end_run();
    const auto [runs, mean, squares] = column.over_runs;
    samples.push_back(
        {column.x.mean, runs > 0 ? mean : NAN, runs > 1 ? std::sqrt(squares / (runs - 1)) : 0, runs});
  }
  return samples;
}

std::vector<Curve> band_of(const std::vector<EnsembleCurve::Sample>& samples, Colour colour, double floor) {
  const auto is_gap = [](const EnsembleCurve::Sample& sample) { return sample.runs == 0; };
  std::vector<Curve> parts;
  for (auto next = samples.begin(); next != samples.end();) {
    const auto first = std::find_if_not(next, samples.end(), is_gap);
    next = std::find_if(first, samples.end(), is_gap);
    if (first == next) break;
    Curve& part =
        parts.emplace_back(Curve{{colour, next - first == 1 ? Pen::Style::line : Pen::Style::veil}, {}});
    for (auto at = first; at != next; ++at)
      part.points.push_back({at->x, std::max(floor, at->mean + at->deviation)});
    for (auto at = next; at != first;) {
      --at;
      part.points.push_back({at->x, std::max(floor, at->mean - at->deviation)});
    }
  }
  return parts;
}

}  // namespace stencilsim::pictures
