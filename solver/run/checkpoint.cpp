#include "solver/run/checkpoint.hpp"

namespace stencilsim {

void Written::keep(const Archive& archive, std::size_t tables) {
  archive.keep("time", time);
  archive.keep("frame_times", position.frame_times);
  position.tables.resize(tables);
  for (std::size_t i = 0; i < tables; ++i)
    keep_checksum(archive.part("table_" + std::to_string(i)), position.tables[i]);
}

void CheckpointHead::keep(const Archive& top, std::size_t tables) {
  stored_case.keep(top);
  if (top.is_loading()) top.keep("format", format);
  top.keep("stage", stage);
  top.keep("reference_evaluations", reference_evaluations);
  top.keep("reference_warnings", reference_warnings);
  top.keep("wall_seconds", wall_seconds);
  top.keep("stepping_seconds", stepping_seconds);
  if (top.is_loading() && top.has_part("written")) written.emplace();
  if (written) written->keep(top.part("written"), tables);
}

void keep_simulation(const Archive& archive, Simulation& simulation) {
  simulation.model->keep(archive);
  for (std::size_t i = 0; i < simulation.monitors.size(); ++i)
    simulation.monitors[i]->keep(archive.part("monitor_" + std::to_string(i)));
}

}  // namespace stencilsim
