#include "solver/run/summaries.hpp"

namespace stencilsim {

Summary blank_summary(const Case& job, Device& device) {
  const Mesh& mesh = job.problem->output_spec().mesh;
  std::vector<int> cells(mesh.dimensions());
  for (int a = 0; a < mesh.dimensions(); ++a) cells[a] = mesh.axis(a).cells;
  return {.model = job.values["model"].text(),
          .device = device.name(),
          .ranks = device.team().size(),
          .precision = job.values["precision"].text(),
          .cells = cells,
          .warnings = job.diagnostics.warnings()};
}

void end_in_failure(Sink& sink, Summary summary, const std::exception& failure, const Tell& note) {
  summary.status = dynamic_cast<const BlowUp*>(&failure) != nullptr ? "diverged" : "failed";
  summary.error = failure.what();
  try {
    sink.end(summary);
  } catch (const std::exception& also) {
    note(also.what());
  }
}

}  // namespace stencilsim
