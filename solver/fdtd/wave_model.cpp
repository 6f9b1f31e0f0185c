#include "solver/fdtd/wave_model.hpp"

#include <algorithm>
#include <utility>

namespace stencilsim::fdtd {
namespace {

constexpr const char* likely_cause = "The step is within the stability limit, so the likely cause is a field "
                                     "too large for this precision (lower the sources' "
                                     "amplitudes, or set 'precision: float64'), or a metal whose surface "
                                     "wave grows in the absorber (end the metal before it)";

}  // namespace

WaveModel::WaveModel(const Setup& setup, std::unique_ptr<Fields> fields)
    : setup_(setup), fields_(std::move(fields)), settling_(setup), traces_(setup.recording.traces().size()) {
  for (const Source& source : setup.sources) memories_.push_back(source.memory);
}

Counters WaveModel::counters() const {
  const std::int64_t steps = std::max<std::int64_t>(step_, 0);
  return {setup_.space.clock.time_at(steps), steps, steps};
}

bool WaveModel::advance_toward(double stop, int effort) {
  const Clock& clock = setup_.space.clock;
  const std::int64_t target = clock.nearest_step(stop);
  if (step_ == target || has_ended_early()) return step_ == target;
  const std::int64_t look = settling_.next_look(step_);
  const std::int64_t left = std::min(target, look) - step_;
  const int depth = fields_->depth();
  const int chunk = std::min(round_up(effort, depth), fields_->max_steps() / depth * depth);
  const auto steps = static_cast<int>(std::min<std::int64_t>(left, chunk));

  if (loaded_steps_ < steps) load_signals(step_, steps);
  fields_->start(step_ + 1, steps, steps == left);
  // While a GPU works. The next chunk is most likely as long as this one.
  signals_.erase(signals_.begin(), signals_.begin() + std::int64_t{steps} * setup_.signal_count());
  load_signals(step_ + steps, std::min<std::int64_t>(steps, clock.steps - step_ - steps));

  const auto row = std::ssize(setup_.recording.traces());
  traces_.erase(traces_.begin(), traces_.end() - row);
  traces_.resize(row * (1 + steps));
  first_traced_ = step_;
  const std::optional<Fault> fault = fields_->finish(std::span(traces_).subspan(row));
  step_ += fault ? fault->step : steps;
  if (fault) {
    const YeeGrid& grid = setup_.space.grid;
    const Sheets sheets(grid);
    throw BlowUp(
        clock.time_at(step_),
        grid.position(setup_.space.main().lattice, sheets.x().point(fault->x), sheets.y().point(fault->y)),
        likely_cause);
  }
  if (step_ == look) settling_.look(step_, fields_->energy());
  return step_ == target;
}

void WaveModel::pack(int field, const Window& window, std::byte* out) {
  const auto [component, part] = output_field(setup_.space, field);
  fields_->pack(*component, part, window, out);
}

void WaveModel::keep(const Archive& archive) {
  archive.keep("step", step_);
  settling_.keep(archive.part("settling"));
  fields_->keep(archive);
  archive.keep("last_traces", std::span(traces_).last(setup_.recording.traces().size()));

  const Archive sources = archive.part("sources");
  sources.keep("last_tabulated", last_tabulated_);
  sources.keep("signals_ahead", signals_);
  for (std::size_t i = 0; i < memories_.size(); ++i) {
    if (!memories_[i].empty()) sources.keep(std::to_string(i), std::span(memories_[i]));
  }
}

double WaveModel::trace(const Component& component, int index, std::int64_t step) const {
  const auto at = [&](std::int64_t n) {
    return traces_[(n - first_traced_) * setup_.recording.traces().size() + index];
  };
  // H is tapped half a step after E.
  return setup_.space.scale_of(component) *
         (component.is_electric ? at(step) : (at(step - 1) + at(step)) / 2);
}

void WaveModel::load_signals(std::int64_t after, std::int64_t steps) {
  const int count = setup_.signal_count();
  while (last_tabulated_ < after + steps) {
    ++last_tabulated_;
    signals_.resize(signals_.size() + count);
    std::span<double> row = std::span(signals_).last(count);
    for (std::size_t i = 0; i < memories_.size(); ++i) {
      setup_.sources[i].signals(last_tabulated_, memories_[i], row.first(setup_.sources[i].signal_count));
      row = row.subspan(setup_.sources[i].signal_count);
    }
  }
  fields_->load_signals(std::span(signals_).first(steps * count));
  loaded_steps_ = steps;
}

}  // namespace stencilsim::fdtd
