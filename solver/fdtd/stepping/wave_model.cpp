#include "solver/fdtd/stepping/wave_model.hpp"

#include <algorithm>
#include <functional>

#include "solver/fdtd/stepping/diagnosis.hpp"

namespace stencilsim::fdtd {

WaveModel::WaveModel(const Setup& setup, Precision precision, Device& device)
    : setup_(setup),
      precision_(precision),
      fields_(make_fields(setup, precision, device)),
      settling_(setup),
      growth_(GrowthWatch::Drive::of(setup)),
      signals_(setup.sources, fields_->signal_rows()),
      traces_(setup.recording.traces().size()) {}

Counters WaveModel::counters() const {
  const std::int64_t steps = std::max<std::int64_t>(step_, 0);
  return {setup_.space.clock.time_at(steps), steps, steps};
}

bool WaveModel::advance_toward(double stop, int effort) {
  const Clock& clock = setup_.space.clock;
  const std::int64_t target = clock.nearest_step(stop);
  if (step_ == target || has_ended_early()) return step_ == target;
  const std::int64_t look_step = next_look();
  const std::int64_t left = std::min(target, look_step) - step_;
  const int depth = fields_->depth();
  const int longest = fields_->max_steps() / depth * depth;
  const int chunk = std::min(round_up(effort, depth), longest);
  const auto steps = static_cast<int>(std::min<std::int64_t>(left, chunk));

  load_signals(step_ + steps);
  fields_->start(step_ + 1, steps, steps == left);
  signals_.for_rows(step_, step_ + steps, [&](std::int64_t /*first_step*/, std::span<const double> rows) {
    growth_.add_signals(rows);
  });
  // Later signals are tabulated while a GPU works. Each chunk adds to the lead, so that a short one need not
  // wait for the signals of the next.
  const int more = steps + std::min(steps, longest / 4);
  load_signals(std::min({last_loaded_ + more, step_ + steps + fields_->signal_rows(), clock.steps}));

  const auto row = std::ssize(setup_.recording.traces());
  traces_.erase(traces_.begin(), traces_.end() - row);
  traces_.resize(row * (1 + steps));
  first_traced_ = step_;
  const std::optional<Fault> fault = fields_->finish(std::span(traces_).subspan(row));
  step_ += fault ? fault->step : steps;
  if (fault)
    throw diagnose_overflow(clock.time_at(step_), *fault, growth_.supply(), setup_.space, precision_);
  if (step_ == look_step) look();
  return step_ == target;
}

std::int64_t WaveModel::next_look() const {
  // A run that ends before the first look for growth would spend too much of its time on one at its end.
  const std::int64_t last = setup_.space.clock.steps;
  const std::int64_t for_growth = GrowthWatch::next_look(step_);
  return std::min(settling_.next_look(step_),
                  last > GrowthWatch::next_look(0) ? std::min(for_growth, last) : for_growth);
}

void WaveModel::look() {
  const rules::Energy energy = fields_->energy();
  if (growth_.is_unexplained(step_, energy))
    throw diagnose_growth(setup_.space.clock.time_at(step_), setup_.space, *fields_, precision_);
  if (step_ == GrowthWatch::next_look(step_ - 1)) growth_.remember(step_, energy);
  if (step_ == settling_.next_look(step_ - 1))
    settling_.look(step_, energy, [&](int request) { return fields_->gauge_sums(request); });
}

void WaveModel::pack(int field, const Window& window, std::byte* out) {
  const auto [component, part] = output_field(setup_.space, field);
  fields_->pack(*component, part, window, out);
}

void WaveModel::serialize(const Archive& archive) {
  archive.serialize("step", step_);
  settling_.serialize(archive.part("settling"), step_);
  growth_.serialize(archive);
  fields_->serialize(archive);
  // A run that is resumed at its end draws its preview without a step.
  if (archive.is_loading() || has_ended_early() || step_ == setup_.space.clock.steps)
    fields_->serialize_for_viewing(archive);
  archive.serialize("last_traces", std::span(traces_).last(setup_.recording.traces().size()));
  signals_.serialize(archive.part("sources"), step_);
  if (archive.is_loading()) last_loaded_ = step_;
}

double WaveModel::trace(const Component& component, int index, std::int64_t step) const {
  const auto at = [&](std::int64_t n) {
    return traces_[(n - first_traced_) * setup_.recording.traces().size() + index];
  };
  // H is tapped half a step after E.
  return setup_.space.scale_of(component) *
         (component.is_electric ? at(step) : (at(step - 1) + at(step)) / 2);
}

void WaveModel::load_signals(std::int64_t last) {
  signals_.tabulate_until(last);
  signals_.for_rows(last_loaded_, last, std::bind_front(&Fields::load_signals, fields_.get()));
  last_loaded_ = std::max(last_loaded_, last);
}

}  // namespace stencilsim::fdtd
