#include "app/python/job.hpp"

#include "app/process/progress_words.hpp"
#include "kernels/core/host_limits.hpp"
#include "solver/models.hpp"
#include "solver/run/folder_sink.hpp"
#include "solver/run/run.hpp"
#include "solver/sweep/plan.hpp"

namespace stencilsim::python {
namespace {

app::DeviceChoice choice_of(const Hardware& hardware) {
  app::DeviceChoice choice;
  app::parse_device(hardware.device, choice);
  if (hardware.gpu_memory) choice.memory_cap = app::parse_gpu_memory(*hardware.gpu_memory);
  return choice;
}

Case read_one_run(const CaseText& given, const DeviceSource& device) {
  const sweep::Plan plan(given.text, given.source, given.overrides, false, models());
  if (!plan.axes().empty()) {
    throw InputError({}, "the case is a sweep, but a call makes one run. Give each swept key a value in the "
                         "overrides, or run 'stencilsim sweep' and read its folder with stencilsim.open");
  }
  return plan.read_single_run(device, given.files);
}

}  // namespace

Job::Job(const CaseText& text, const Hardware& hardware)
    : case_file_(FileId::of(text.source)),
      opener_(choice_of(hardware), note_taker()),
      device_(opener_.on_first_use(hardware.threads > 0 ? hardware.threads : usable_cores())),
      case_(read_one_run(text, device_)) {
  std::ranges::for_each(case_.diagnostics.notes(), note_taker());
}

RunResults Job::run_in_memory(const Watch& watch) {
  MemorySink sink(device_().team());
  watched(watch, [&](const RunRequest& request) { run_case(case_, device_(), sink, request); });
  return std::move(sink.results());
}

void Job::run_in_folder(FolderChoice folder, const Watch& watch) {
  if (case_file_) folder.inputs.insert(*case_file_);
  watched(watch, [&](const RunRequest& request) {
    FolderSink sink(case_, device_().team(), folder, request);
    run_case(case_, device_(), sink, request);
  });
}

std::vector<std::string> Job::take_notes() {
  const std::scoped_lock guard(notes_mutex_);
  return std::exchange(notes_, {});
}

Tell Job::note_taker() {
  return [this](const std::string& note) {
    const std::scoped_lock guard(notes_mutex_);
    notes_.push_back(note);
  };
}

void Job::watched(const Watch& watch, const std::function<void(const RunRequest&)>& run) {
  // Taking the GIL can mean a wait of milliseconds.
  constexpr double seconds_between_looks = 0.1;
  WallClock::time_point last_look = WallClock::now();
  std::exception_ptr interruption;
  RunRequest request{
      .started = started_, .is_asked_to_stop = [&] { return interruption != nullptr; }, .note = note_taker()};
  request.progress = [&](const Progress& progress) {
    if (interruption || seconds_since(last_look) < seconds_between_looks) return;
    try {
      watch(progress.fraction, app::describe_progress(progress.summary));
    } catch (...) {
      interruption = std::current_exception();
    }
    last_look = WallClock::now();
  };
  run(request);
  if (interruption) std::rethrow_exception(interruption);
}

}  // namespace stencilsim::python
