#include "solver/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "solver/run/run.hpp"
#include "solver/sweep/crew.hpp"
#include "solver/sweep/sweep_folder.hpp"

namespace stencilsim::sweep {
namespace {

/// More would bury the rest. Each run's summary has its own.
constexpr std::size_t most_warnings = 10;

struct Indices {
  std::size_t first;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

Indices indices_of(const Plan& plan, const Request& request) {
  if (!request.index) return {0, plan.size()};
  if (*request.index >= plan.size())
    throw InputError({}, fmt::format("--index is {}, but the sweep has {} runs, counted from 0",
                                     *request.index, plan.size()));
  return {*request.index, *request.index + 1};
}

bool is_out_of_time(const RunRequest& request) {
  return request.deadline && WallClock::now() >= *request.deadline;
}

/// Returns whether the warning is new, and there was room for it.
bool add_once(std::vector<std::string>& warnings, const std::string& warning) {
  if (warnings.size() >= most_warnings || std::ranges::count(warnings, warning) > 0) return false;
  warnings.push_back(warning);
  return true;
}

/// Does runs, on any number of threads, and counts what comes of them.
class Runner {
 public:
  /// `folder` is null if the runs have been entered in its list.
  Runner(const Plan& plan, const Request& request, SweepFolder* folder, std::size_t runs,
         std::vector<std::string> warned)
      : plan_(plan), request_(request), folder_(folder), tally_{runs}, warned_(std::move(warned)) {}

  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] const std::vector<std::size_t>& failed() const { return failed_; }

  /// Returns whether others should still be started.
  bool run(std::size_t index, Device& device) {
    if (const std::scoped_lock guard(mutex_);
        request_.run.is_asked_to_stop() || (has_worked_ && is_out_of_time(request_.run)))
      return false;
    const RunRequest request = request_for(index);
    std::string status = "failed";
    try {
      status = run_case(plan_.read(index, [&]() -> Device& { return device; }), device, request).status;
    } catch (const std::bad_alloc&) {
      report_failure(index, request, "out of memory");
    } catch (const std::exception& failure) {
      report_failure(index, request, failure.what());
    }
    const std::scoped_lock guard(mutex_);
    if (status == "finished") ++tally_.finished;
    fractions_.erase(index);
    show_progress();
    return status != "stopped";
  }

 private:
  RunRequest request_for(std::size_t index) {
    RunRequest request = request_.run;
    if (folder_ != nullptr) folder_->claim_run(index);
    request.folder = (request.folder / file_names::run(index)).parent_path();
    request.started = WallClock::now();
    request.note = [](const std::string&) {};
    request.warn = [this, index](const std::string& warning) {
      const std::scoped_lock guard(mutex_);
      if (add_once(warned_, warning)) request_.run.warn(fmt::format("{} (run {:04})", warning, index));
    };
    request.progress = [this, index](const Progress& progress) {
      const std::scoped_lock guard(mutex_);
      has_worked_ = true;
      fractions_[index] = progress.fraction;
      show_progress();
    };
    return request;
  }

  void show_progress() const {
    auto done = static_cast<double>(tally_.finished + tally_.failed);
    for (const auto& [index, fraction] : fractions_) done += fraction;
    request_.progress(done / static_cast<double>(tally_.runs), tally_);
  }

  void report_failure(std::size_t index, const RunRequest& request, const std::string& cause) {
    const std::scoped_lock guard(mutex_);

    ++tally_.failed;
    failed_.push_back(index);
    request_.run.warn(fmt::format("stencilsim: error: run {}: {}", plan_.describe(index), cause));
    // One that failed in its set-up has written nothing, and other processes would wait for it.
    try {
      Folder empty(
          {request.folder, request.input, request.earlier == Earlier::replace, {file_names::summary}});
      const auto earlier = Summary::from_json(text_of_file(request.folder / file_names::summary));
      // What --force was to replace must not be stacked as this run's.
      const bool is_outdated =
          request.earlier == Earlier::replace && earlier && earlier->status == "finished";
      if (empty.holds(file_names::summary) && !is_outdated) return;
      empty.take();
      if (is_outdated) empty.clear();
      write_whole_text(empty.claim(file_names::summary),
                       Summary{.status = "failed", .error = cause}.to_json());
    } catch (const std::exception&) {
      return;  // It has results, or the disk is full.
    }
  }

  const Plan& plan_;
  const Request& request_;
  SweepFolder* folder_;
  std::mutex mutex_;
  Tally tally_;
  std::vector<std::string> warned_;
  std::vector<std::size_t> failed_;
  /// Of the runs that are going on.
  std::map<std::size_t, double> fractions_;
  bool has_worked_ = false;
};

Survey validate_with_folders(const Plan& plan, const Request& request) {
  return validate(plan, request, [&](std::size_t index, const Case& job) {
    RunRequest own = request.run;
    own.folder /= file_names::run(index);
    try {
      check_folder(job, own);
    } catch (const InputError& error) {
      throw plan.error_at(index, error);
    } catch (const OutputError&) {
      return;  // A damaged checkpoint fails only its own run.
    }
  });
}

}  // namespace

Survey validate(const Plan& plan, const Request& request,
                const std::function<void(std::size_t, const Case&)>& also) {
  const Indices indices = indices_of(plan, request);
  plan.check_values();
  Survey survey;
  std::mutex mutex;
  const auto look_at = [&](std::size_t index, Device& device) {
    try {
      const Case job = plan.read(index, [&]() -> Device& { return device; });
      if (also) also(index, job);
      const Outline& outline = job.problem->outline();
      if (const std::scoped_lock guard(mutex); true) {
        survey.most_cells = std::max(survey.most_cells, outline.mesh.extent().cells());
        for (const TableFormat& table : outline.tables) {
          if (std::ranges::count(survey.tables, table.name, &TableFormat::name) == 0)
            survey.tables.push_back(table);
        }
        for (const std::string& warning : job.diagnostics.warnings()) add_once(survey.warnings, warning);
      }
      try {
        if (request.may_allocate) {
          static_cast<void>(job.problem->set_up(device));
        } else {
          const Forecast forecast = job.problem->forecast({}, device);
          const std::scoped_lock guard(mutex);
          for (const std::string& warning : forecast.remarks.warnings()) add_once(survey.warnings, warning);
        }
      } catch (const InputError& error) {
        throw plan.error_at(index, error);
      }
    } catch (const OutOfMemory&) {
      return true;  // It may fit once it has the device to itself, and otherwise fails alone.
    }
    return !request.run.is_asked_to_stop();
  };
  // The ends of a sweep tell how large its runs are, and so how many can be looked at at once.
  const std::unique_ptr<Device> device = request.open_device({.threads = request.threads});
  look_at(indices.first, *device);
  if (indices.size() > 1) look_at(indices.end - 1, *device);
  if (indices.size() > 2) {
    Crew::for_runs(*device, indices.size() - 2, survey.most_cells)
        .deal(indices.first + 1, indices.end - 1, request.open_device, look_at);
  }
  return survey;
}

Tally run_sweep(const Plan& plan, const Request& request) {
  const Indices indices = indices_of(plan, request);
  Team& team = *request.team;
  std::optional<SweepFolder> folder;
  Survey survey;
  if (team.leads()) {
    folder.emplace(plan, request.run, request.index.has_value());
    survey = validate_with_folders(plan, request);
  }
  if (team.from_leader(request.run.is_asked_to_stop())) return {indices.size()};
  for (const std::string& warning : survey.warnings) request.run.warn(warning);

  // Each rank takes every n-th run, since their cost tends to rise or fall along an axis.
  const auto ranks = static_cast<std::size_t>(team.size());
  const std::size_t own_runs = (indices.size() + ranks - 1 - team.rank()) / ranks;
  const std::unique_ptr<Device> device = request.open_device({.threads = request.threads});
  const Crew crew = Crew::for_runs(*device, own_runs, team.from_leader(survey.most_cells));
  const int side_by_side = team.combined(own_runs > 0 ? crew.workers : 0, std::plus());
  if (folder) folder->take(survey.tables);
  for (std::size_t index = indices.first; folder && ranks > 1 && index < indices.end; ++index)
    folder->claim_run(index);
  team.meet();
  request.starting(*device, side_by_side);
  Runner runner(plan, request, folder && ranks == 1 ? &*folder : nullptr, own_runs, survey.warnings);
  crew.deal(0, own_runs, request.open_device, [&](std::size_t turn, Device& own) {
    return runner.run(indices.first + team.rank() + turn * ranks, own);
  });

  const std::vector<std::size_t> failed = team.joined<std::size_t>(runner.failed());
  Tally tally{indices.size(), team.combined(runner.tally().finished, std::plus()), failed.size()};
  tally.is_gathered = folder && folder->gather({failed.begin(), failed.end()});
  for (const TableFormat& table : survey.tables) {
    if (tally.is_gathered && !table.columns.empty()) tally.pictures.push_back(table.picture());
  }
  return tally;
}

}  // namespace stencilsim::sweep
