#include "solver/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "kernels/dispatch.hpp"
#include "solver/run/folder_sink.hpp"
#include "solver/run/run.hpp"
#include "solver/run/stored_case.hpp"
#include "solver/sweep/sweep_folder.hpp"
#include "solver/sweep/worker_pool.hpp"

namespace stencilsim::sweep {
namespace {

/// More warnings would bury the other messages. Each run's summary still has all of its own.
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
  Runner(const Plan& plan, const Request& request, const std::filesystem::path& path, SweepFolder* folder,
         std::size_t runs, const Survey& survey)
      : plan_(plan),
        request_(request),
        folder_(folder),
        directory_(path),
        inputs_(survey.inputs),
        runs_(runs),
        warned_(survey.warnings) {}

  [[nodiscard]] const Outcomes& outcomes() const { return outcomes_; }

  /// Does one run. Returns whether further runs should still be started.
  bool run(std::size_t index, Device& device) {
    if (const std::scoped_lock guard(mutex_);
        request_.run.is_asked_to_stop() || (has_worked_ && is_out_of_time(request_.run)))
      return false;
    if (folder_ != nullptr) folder_->claim_run(index);
    const RunRequest request = request_for(index);
    std::string status = "failed";
    try {
      const Case job = plan_.read(index, [&]() -> Device& { return device; });
      const FolderChoice folder = folder_of(index);
      // From here on, the run follows its folder by itself.
      make_folder(folder.path);
      FolderSink sink(job, device.team(), folder, request);
      status = run_case(job, device, sink, request).status;
    } catch (const std::bad_alloc&) {
      report_failure(index, "out of memory");
    } catch (const std::exception& failure) {
      report_failure(index, failure.what());
    }
    const std::scoped_lock guard(mutex_);
    if (status == "finished") outcomes_.finished.push_back(index);
    fractions_.erase(index);
    show_progress();
    return status != "stopped";
  }

 private:
  [[nodiscard]] FolderChoice folder_of(std::size_t index) const {
    FolderChoice folder = request_.folder;
    folder.path = (directory_.path() / file_names::run(index)).parent_path();
    folder.inputs.insert(inputs_.begin(), inputs_.end());
    return folder;
  }

  RunRequest request_for(std::size_t index) {
    RunRequest request = request_.run;
    request.started = WallClock::now();
    request.note = [](const std::string&) {};
    request.warn = [this, index](const std::string& warning) {
      const std::scoped_lock guard(mutex_);
      if (add_once(warned_, warning)) request_.run.warn(fmt::format("{} (run {:04})", warning, index));
    };
    request.starting = [this](bool has_work) {
      const std::scoped_lock guard(mutex_);
      outcomes_.has_new_results = outcomes_.has_new_results || has_work;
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
    const Tally tally{runs_, outcomes_.finished.size(), outcomes_.failed.size()};
    auto done = static_cast<double>(tally.finished + tally.failed);
    for (const auto& [index, fraction] : fractions_) done += fraction;
    request_.progress(done / static_cast<double>(runs_), tally);
  }

  void report_failure(std::size_t index, const std::string& cause) {
    const std::scoped_lock guard(mutex_);
    outcomes_.failed.push_back(index);
    request_.run.warn(fmt::format("stencilsim: error: run {}: {}", plan_.describe(index), cause));
    // A run that failed in its set-up has written no summary, and other processes would wait for one.
    try {
      const FolderChoice own = folder_of(index);
      Folder empty({own.path, own.inputs, own.earlier == Earlier::replace});
      const auto earlier = Summary::from_json(text_of_file(empty.path() / file_names::summary));
      // What --force was to replace must not be stacked as this run's.
      const bool is_outdated = own.earlier == Earlier::replace && earlier && earlier->status == "finished";
      if (empty.holds(file_names::summary) && !is_outdated) return;
      empty.take();
      if (is_outdated) empty.clear();
      write_whole_text(empty.claim(file_names::summary),
                       Summary{.status = "failed", .error = cause}.to_json());
    } catch (const std::exception&) {
      return;  // The run's folder has results, or the disk is full.
    }
  }

  const Plan& plan_;
  const Request& request_;
  SweepFolder* folder_;
  Directory directory_;
  const std::set<FileId>& inputs_;
  std::size_t runs_;
  std::mutex mutex_;
  std::vector<std::string> warned_;
  Outcomes outcomes_;
  /// The fraction done of each run that is going on, by its index.
  std::map<std::size_t, double> fractions_;
  bool has_worked_ = false;
};

Survey validate_with_folders(const Plan& plan, const Request& request, const SweepFolder& folder) {
  FolderChoice choice = request.folder;
  // A run must spare what the others read, even if this call does not validate them.
  if (folder.has_files_at_stake()) choice.inputs.merge(plan.swept_files());
  Survey survey = validate(plan, request, [&](std::size_t index, const Case& job) {
    FolderChoice own = choice;
    own.path /= file_names::run(index);
    try {
      // Making a sink changes nothing, and throws if the run could not have its folder.
      const FolderSink trial(job, Team::alone(), own);
    } catch (const InputError& error) {
      throw plan.error_at(index, error);
    } catch (const OutputError&) {
      return;  // A damaged checkpoint fails only its own run.
    }
  });
  survey.inputs.merge(choice.inputs);
  return survey;
}

std::set<FileId> leaders_inputs(const Survey& survey, Team& team) {
  std::vector<FileId> inputs(survey.inputs.begin(), survey.inputs.end());
  inputs.resize(team.from_leader(inputs.size()));
  for (FileId& input : inputs) input = team.from_leader(input);
  return {inputs.begin(), inputs.end()};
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
      const OutputSpec& spec = job.problem->output_spec();
      {
        const std::scoped_lock guard(mutex);
        survey.most_cells = std::max(survey.most_cells, spec.mesh.extent().cells());
        survey.inputs.merge(inputs_of(job.values));
        for (const TableFormat& table : spec.tables) {
          if (std::ranges::count(survey.tables, table.name, &TableFormat::name) == 0)
            survey.tables.push_back(table);
        }
        for (const std::string& warning : job.diagnostics.warnings()) add_once(survey.warnings, warning);
      }
      try {
        if (request.may_allocate) {
          static_cast<void>(job.problem->set_up(device));
        } else {
          const Estimate estimate = job.problem->estimate({}, device);
          const std::scoped_lock guard(mutex);
          for (const std::string& warning : estimate.remarks.warnings()) add_once(survey.warnings, warning);
        }
      } catch (const InputError& error) {
        throw plan.error_at(index, error);
      }
    } catch (const OutOfMemory&) {
      return true;  // The run may fit once it has the device to itself, and otherwise fails alone.
    }
    return !request.run.is_asked_to_stop();
  };
  // The ends of a sweep tell how large its runs are, and so how many can be looked at at once.
  const std::unique_ptr<Device> device = request.open_device({.threads = request.threads});
  look_at(indices.first, *device);
  if (indices.size() > 1) look_at(indices.end - 1, *device);
  if (indices.size() > 2) {
    // A small grid is set up sooner on the host than through a GPU's driver, which serves one thread at a
    // time.
    constexpr std::int64_t small_cells = 1 << 16;
    const bool uses_host = device->kind() == DeviceKind::cuda && survey.most_cells <= small_cells;
    const auto open = [&](const DeviceOptions& options) {
      return uses_host ? open_device(DeviceKind::cpu, options) : request.open_device(options);
    };
    WorkerPool::for_runs(*device, indices.size() - 2, survey.most_cells)
        .deal(indices.first + 1, indices.end - 1, open, look_at);
  }
  return survey;
}

Tally run_sweep(const Plan& plan, const Request& request) {
  const Indices indices = indices_of(plan, request);
  Team& team = *request.team;
  std::optional<SweepFolder> folder;
  Survey survey;
  if (team.leads()) {
    folder.emplace(plan, request.folder, request.run, request.index);
    survey = validate_with_folders(plan, request, *folder);
  }
  if (team.from_leader(request.run.is_asked_to_stop())) return {indices.size()};
  for (const std::string& warning : survey.warnings) request.run.warn(warning);

  // Each rank takes every n-th run, since their cost tends to rise or fall along an axis.
  const auto ranks = static_cast<std::size_t>(team.size());
  const std::size_t own_runs = (indices.size() + ranks - 1 - team.rank()) / ranks;
  const std::unique_ptr<Device> device = request.open_device({.threads = request.threads});
  const WorkerPool pool = WorkerPool::for_runs(*device, own_runs, team.from_leader(survey.most_cells));
  const int side_by_side = team.combined(own_runs > 0 ? pool.workers : 0, std::plus());
  const DeviceSource for_reading = [&]() -> Device& { return *device; };
  survey.inputs = leaders_inputs(survey, team);
  if (folder) folder->take(survey.tables, survey.inputs, for_reading);
  const bool claims_one_by_one = ranks == 1 && !request.index;
  for (std::size_t index = 0; folder && ranks > 1 && !request.index && index < plan.size(); ++index)
    folder->claim_run(index);
  team.meet();
  request.starting(*device, side_by_side);
  const std::filesystem::path path = folder ? folder->path() : request.folder.path;
  // A rank on another machine may not see the folder yet.
  make_folder(path);
  Runner runner(plan, request, path, claims_one_by_one ? &*folder : nullptr, own_runs, survey);
  pool.deal(0, own_runs, request.open_device, [&](std::size_t turn, Device& own) {
    return runner.run(indices.first + team.rank() + turn * ranks, own);
  });

  const Outcomes outcomes{team.joined<std::size_t>(runner.outcomes().finished),
                          team.joined<std::size_t>(runner.outcomes().failed),
                          runner.outcomes().has_new_results};
  Tally tally{indices.size(), outcomes.finished.size(), outcomes.failed.size()};
  if (!folder) return tally;
  tally.is_gathered = folder->gather(outcomes, for_reading);
  tally.folder = folder->path();
  for (const TableFormat& table : survey.tables) {
    if (tally.is_gathered && !table.columns.empty()) tally.pictures.push_back(table.picture());
  }
  return tally;
}

}  // namespace stencilsim::sweep
