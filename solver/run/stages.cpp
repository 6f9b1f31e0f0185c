#include "solver/run/stages.hpp"

#include <algorithm>
#include <utility>

#include "solver/run/search.hpp"

namespace stencilsim {

Stages::Stages(const Case& job, Device& device, CheckpointStore* checkpoints)
    : job_(job), device_(device), checkpoints_(checkpoints), references_(job.problem->reference_runs()) {
  const Resumption resumption = checkpoints != nullptr ? checkpoints->resumption() : Resumption{};
  if (resumption.checkpoint) head_ = *resumption.checkpoint;
  if (checkpoints != nullptr) head_.stored_case = checkpoints->stored_case();
  corrected_ = job.problem->corrected_since(head_.format);
  // Only a reference's results are kept, so for another end it runs again, while the case's own run waits.
  const bool keeps_references = resumption.checkpoint && resumption.has_same_end && !corrected_;
  if (!keeps_references) {
    head_.stage = 0;
    head_.reference_warnings.clear();
  }
  if (head_.written || !is_at_reference()) set_up_main();
  if (is_at_reference()) {
    current_ = {};
    current_ = references_[head_.stage].set_up(device_);
  }
  if (!keeps_references) return;
  Archive::load(checkpoints_->checkpoint_file(), [&](const Archive& top) {
    // A search's own checkpoints have no stages.
    if (!top.has_part(parts::reference_results)) return;
    serialize_reference_results(top);
    if (is_at_reference()) serialize_simulation(top.part(parts::reference), current_);
  });
}

double Stages::fraction() const { return fraction_up_to(HUGE_VAL); }

double Stages::expected_fraction() const { return fraction_up_to(current_.model->expected_end()); }

double Stages::fraction_up_to(double end) const {
  const double of_this =
      current_.model->counters().time / std::min(end, job_.problem->output_spec().timeline.end.actual);
  return (static_cast<double>(head_.stage) + of_this) / static_cast<double>(references_.size() + 1);
}

void Stages::go_to_next(const std::vector<std::string>& warnings) {
  head_.reference_evaluations += current_.model->counters().evaluations;
  for (const std::string& warning : warnings) head_.reference_warnings += warning + '\n';
  ++head_.stage;
  current_ = {};
  if (is_at_reference()) {
    current_ = references_[head_.stage].set_up(device_);
  } else {
    set_up_main();
  }
}

void Stages::set_up_main() {
  const ProfiledRange range(device_, "set-up");
  current_ = job_.problem->set_up(device_);
  if (!head_.written || corrected_) return;
  try {
    Archive::load(checkpoints_->checkpoint_file(), [&](const Archive& top) {
      has_main_state_ = top.has_part(parts::main);
      if (has_main_state_) serialize_simulation(top.part(parts::main), current_);
    });
  } catch (const NeedsReplay&) {
    is_replaying_ = true;
    current_ = {};
    current_ = job_.problem->set_up(device_);
  }
}

void Stages::serialize_reference_results(const Archive& top) const {
  const Archive results = top.part(parts::reference_results);
  for (std::int64_t i = 0; i < head_.stage; ++i)
    references_.at(i).serialize_results(results.part(std::to_string(i)));
}

void Stages::write_checkpoint(const Summary& summary, OutputPosition position) {
  const ProfiledRange range(device_, "checkpoint");
  if (!is_at_reference()) {
    const double time = std::max(current_.model->counters().time, head_.written ? head_.written->time : 0);
    head_.written = {time, std::move(position)};
  }
  head_.wall_seconds = summary.wall_seconds;
  head_.stepping_seconds = summary.stepping_seconds;
  checkpoints_->store([&](const Archive& top) {
    head_.serialize(top, job_.problem->output_spec().tables.size());
    if (Search* search = job_.problem->search()) search->serialize(top.part(parts::search));
    serialize_reference_results(top);
    serialize_simulation(top.part(is_at_reference() ? parts::reference : parts::main), current_);
    if (is_at_reference() && has_main_state_) top.copy_part(checkpoints_->checkpoint_file(), parts::main);
  });
}

}  // namespace stencilsim
