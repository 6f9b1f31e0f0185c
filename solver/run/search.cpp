#include "solver/run/search.hpp"

#include <fmt/format.h>

#include "solver/run/checkpoint_store.hpp"
#include "solver/run/checkpoint_timer.hpp"
#include "solver/run/summaries.hpp"

namespace stencilsim {
namespace {

class SearchRun {
 public:
  SearchRun(const Case& job, Device& device, Sink& sink, const RunRequest& request)
      : job_(job),
        search_(*job.problem->search()),
        device_(device),
        sink_(sink),
        request_(request),
        checkpoints_(sink.checkpoints()),
        summary_(blank_summary(job, device)),
        timer_(request, job.checkpoint_minutes, 0) {
    if (checkpoints_ == nullptr) return;
    if (const std::optional<CheckpointHead>& head = checkpoints_->resumption().checkpoint) {
      earlier_wall_seconds_ = head->wall_seconds;
      Archive::load(checkpoints_->checkpoint_file(),
                    [&](const Archive& top) { search_.serialize(top.part(parts::search)); });
      if (!search_.is_over()) request.note(fmt::format("resuming after iteration {}", search_.iterations()));
    }
  }

  std::optional<Summary> go() {
    first_iterations_ = search_.iterations();
    try {
      search_.go_on(device_, [&] { look(); });
      if (!has_begun_) return std::nullopt;
      if (job_.checkpoint_minutes || (checkpoints_ != nullptr && checkpoints_->has_checkpoint()))
        write_checkpoint();
      end_as("running");
      return std::nullopt;
    } catch (const Stop&) {
      end_as("stopped");
      return summary_;
    } catch (const std::exception& failure) {
      if (has_begun_) end_in_failure(sink_, summary_, failure, request_.note);
      throw;
    }
  }

 private:
  struct Stop : std::exception {};

  /// The sink is left alone until an evaluation has ended, or a checkpoint is due. So a case that cannot be
  /// evaluated replaces no earlier results.
  void hand_over_rows() {
    if (!has_begun_) {
      sink_.acquire();
      has_begun_ = true;
      sink_.begin(summary_, {search_.table()}, std::nullopt);
    }
    const std::span<const double> fresh = search_.rows().subspan(written_values_);
    if (!fresh.empty()) sink_.add_rows(0, {fresh.begin(), fresh.end()});
    written_values_ += fresh.size();
    sink_.check();
  }

  void look() {
    summary_.iterations = search_.iterations();
    if (summary_.iterations > 0) summary_.objective = search_.rows().last(search_.table().columns.size())[1];
    summary_.wall_seconds = earlier_wall_seconds_ + seconds_since(request_.started);
    const double most = search_.most_rows();
    request_.progress({static_cast<double>(search_.iterations()) / most,
                       static_cast<double>(first_iterations_) / most, seconds_since(started_), summary_});

    // A signal may reach only some ranks, and their clocks differ.
    const CheckpointTimer::Due due =
        device_.team().combined(timer_.due(search_.iterations() > first_iterations_), std::ranges::max);
    if (summary_.iterations > 0 || due != CheckpointTimer::Due::nothing) hand_over_rows();
    if (due == CheckpointTimer::Due::nothing) return;
    write_checkpoint();
    if (due == CheckpointTimer::Due::stop) throw Stop();
    timer_.written();
  }

  /// The search holds its own rows, so the checkpoint need not know how far their file has come.
  void write_checkpoint() {
    if (checkpoints_ == nullptr) return;
    checkpoints_->sync();
    CheckpointHead head{.stored_case = checkpoints_->stored_case(), .wall_seconds = summary_.wall_seconds};
    checkpoints_->store([&](const Archive& top) {
      head.serialize(top, 0);
      search_.serialize(top.part(parts::search));
    });
  }

  void end_as(const char* status) {
    summary_.status = status;
    sink_.flush();
    sink_.end(summary_);
  }

  const Case& job_;
  Search& search_;
  Device& device_;
  Sink& sink_;
  const RunRequest& request_;
  /// Null if the sink keeps none.
  CheckpointStore* checkpoints_;
  Summary summary_;
  CheckpointTimer timer_;
  WallClock::time_point started_ = WallClock::now();
  double earlier_wall_seconds_ = 0;
  std::int64_t first_iterations_ = 0;
  std::size_t written_values_ = 0;
  bool has_begun_ = false;
};

}  // namespace

std::optional<Summary> run_search(const Case& job, Device& device, Sink& sink, const RunRequest& request) {
  return SearchRun(job, device, sink, request).go();
}

}  // namespace stencilsim
