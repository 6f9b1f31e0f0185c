#include "solver/run/inspection.hpp"

#include <fmt/format.h>

#include "solver/output/folder.hpp"
#include "solver/pictures/maps.hpp"
#include "solver/pictures/signature.hpp"
#include "solver/run/sketches.hpp"

namespace stencilsim {

Estimate inspect(const Case& job, const Device& device) {
  return job.problem->estimate(map_window(job.problem->output_spec()), device);
}

DiskUse disk_use(const Case& job, const Estimate& estimate) {
  DiskUse use;
  if (const std::optional<SnapshotPlan>& plan = job.snapshots) {
    const auto setup = static_cast<double>(plan->window.points.cells() * sizeof(float));
    use.frames =
        setup + static_cast<double>(plan->schedule.size()) * static_cast<double>(plan->format.frame_bytes());
  }
  for (const TableFormat& table : job.problem->output_spec().tables) use.monitors += table.bytes;
  if (job.checkpoint_minutes) use.checkpoint = estimate.state_bytes;
  return use;
}

void draw_setup(const Case& job, const Estimate& estimate, const std::string& title,
                const std::filesystem::path& folder) {
  if (!pictures::can_draw()) return;
  const std::filesystem::path path = folder / setup_picture;
  std::error_code failure;
  if (exists(symlink_status(path, failure)) && !pictures::is_signed(path)) {
    throw InputError({},
                     fmt::format("{} was not drawn by stencilsim; move it, or choose another folder with -o",
                                 path.string()));
  }
  make_folder(folder);

  pictures::Sketch sketch = sketch_of(*job.problem, job.values);
  if (estimate.initial) {
    sketch.plane = estimate.initial;
    sketch.outline_domain(*estimate.initial);
  }
  pictures::draw({title, {setup_panel(sketch)}}, path);
}

}  // namespace stencilsim
