#include "solver/run/resumption.hpp"

#include <fmt/format.h>

namespace stencilsim {
namespace {

void check_end(const Case& job, double reached) {
  if (job.problem->output_spec().timeline.end.actual >= reached * (1 - time_tolerance)) return;
  job.values["time"]
      .one_of({"end", "steps"})
      ->fail(fmt::format("ends the run before t = {:.7g}, which it has reached already; to start over, use "
                         "--force or another folder",
                         reached));
}

void check_tables(const OutputSpec& spec, const Written& written, const Folder& folder) {
  for (std::size_t i = 0; i < spec.tables.size(); ++i) {
    const std::filesystem::path path = folder.path() / spec.tables[i].file();
    const Checksum& kept = written.position.tables[i];
    if (Checksum::of(path, kept.bytes) == kept) continue;
    throw InputError({},
                     fmt::format("cannot resume: {} has been changed or removed since the checkpoint. Put it "
                                 "back, or move it away and start over with --force",
                                 path.string()));
  }
}

std::optional<Summary> finished_summary(const Folder& folder) {
  if (!folder.holds(file_names::summary)) return std::nullopt;
  std::optional<Summary> summary = Summary::from_json(text_of_file(folder.path() / file_names::summary));
  return summary && summary->status == "finished" ? summary : std::nullopt;
}

/// A summary alone is no result: it comes from a run that never began.
void refuse_results_without_a_case(const Folder& folder) {
  for (const std::string& name : folder.list().names()) {
    if (name == file_names::summary || name.starts_with('.')) continue;
    if (!folder.holds(name) && !(FileList::is_run(name) && folder.has(name))) continue;
    throw InputError(
        {}, fmt::format("cannot resume: the folder {} holds {}, but neither a checkpoint nor the case "
                        "that it came from. To start over, use --force or another folder",
                        folder.path().string(), name));
  }
}

}  // namespace

Resumption plan_resumption(const Case& job, const StoredCase& stored, const Folder& folder) {
  const OutputSpec& spec = job.problem->output_spec();
  const std::optional<Summary> finished = finished_summary(folder);
  Resumption plan;
  // In a folder with results, a checkpoint that the list does not know is still read: it is either damaged,
  // or a good copy that replaces a damaged one.
  if (folder.has(file_names::checkpoint) && folder.list().has_results()) {
    Archive::load(folder.path() / file_names::checkpoint, [&](const Archive& top) {
      CheckpointHead& head = plan.checkpoint.emplace();
      // Compare the cases first, since the rest of the checkpoint may not fit another case.
      StoredCase earlier;
      earlier.serialize(top);
      plan.has_same_end = check_same_physics(earlier, stored, job.keys);
      head.serialize(top, spec.tables.size());
    });
  } else if (const std::optional<StoredCase> earlier = StoredCase::in(folder.list())) {
    plan.has_same_end = check_same_physics(*earlier, stored, job.keys);
  } else {
    refuse_results_without_a_case(folder);
    return plan;
  }
  if (finished) {
    const double reached = finished->counters.time;
    // The same end may lie a part of a step earlier now, if the step has been corrected.
    if (!plan.has_same_end) check_end(job, reached);
    if (plan.has_same_end || spec.timeline.end.actual <= reached * (1 + time_tolerance))
      return {.finished = finished};
  }
  if (plan.checkpoint && plan.checkpoint->written) {
    check_end(job, plan.checkpoint->written->time);
    check_tables(spec, *plan.checkpoint->written, folder);
  }
  return plan;
}

}  // namespace stencilsim
