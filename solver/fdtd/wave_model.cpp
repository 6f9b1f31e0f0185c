#include "solver/fdtd/wave_model.hpp"

#include <algorithm>
#include <utility>

namespace stencilsim::fdtd {

WaveModel::WaveModel(const Setup& setup, std::unique_ptr<Fields> fields)
    : setup_(setup), fields_(std::move(fields)), taps_(setup.taps.size()) {}

Counters WaveModel::counters() const {
  const std::int64_t steps = std::max<std::int64_t>(step_, 0);
  return {setup_.clock.time_at(steps), steps, steps};
}

bool WaveModel::advance_toward(double stop, int effort) {
  const std::int64_t left = setup_.clock.nearest_step(stop) - step_;
  const int depth = fields_->depth();
  const int chunk = std::min(round_up(effort, depth), fields_->max_steps() / depth * depth);
  const auto steps = static_cast<int>(std::min<std::int64_t>(left, chunk));
  if (steps == 0) return true;

  const auto row = std::ssize(setup_.taps);
  taps_.erase(taps_.begin(), taps_.end() - row);
  taps_.resize(row * (1 + steps));
  first_tapped_ = step_;
  const std::optional<Fault> fault =
      fields_->advance(steps, tabulate_signals(steps), std::span(taps_).subspan(row), steps == left);
  step_ += fault ? fault->step : steps;
  if (fault) {
    const Mesh& mesh = setup_.grid.mesh;
    throw BlowUp(setup_.clock.time_at(step_), Point{mesh.x().position(fault->x), mesh.y().position(fault->y)},
                 "The step is within the stability limit, so the likely cause is a field too large for this "
                 "precision: lower the sources' amplitudes, or set 'precision: float64'");
  }
  return steps == left;
}

void WaveModel::pack(int field, const Window& window, std::byte* out) {
  fields_->pack(tm_components()[field], window, out);
}

std::vector<double> WaveModel::tabulate_signals(int steps) const {
  std::vector<double> signals;
  signals.reserve(steps * setup_.sources.size());
  for (std::int64_t step = step_ + 1; step <= step_ + steps; ++step) {
    for (const Source& source : setup_.sources) {
      signals.push_back(
          source.waveform((static_cast<double>(step) + source.step_offset()) * setup_.clock.step));
    }
  }
  return signals;
}

}  // namespace stencilsim::fdtd
