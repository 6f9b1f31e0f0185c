#include "solver/run/checkpoint.hpp"

namespace stencilsim {

void Written::serialize(const Archive& archive, std::size_t tables) {
  archive.serialize("time", time);
  archive.serialize("frame_times", position.frame_times);
  position.tables.resize(tables);
  for (std::size_t i = 0; i < tables; ++i)
    serialize_checksum(archive.part("table_" + std::to_string(i)), position.tables[i]);
}

void CheckpointHead::serialize(const Archive& top, std::size_t tables) {
  stored_case.serialize(top);
  if (top.is_loading()) top.serialize("format", format);
  top.serialize("stage", stage);
  top.serialize("reference_evaluations", reference_evaluations);
  top.serialize("reference_warnings", reference_warnings);
  top.serialize("wall_seconds", wall_seconds);
  top.serialize("stepping_seconds", stepping_seconds);
  if (top.is_loading() && top.has_part("written")) written.emplace();
  if (written) written->serialize(top.part("written"), tables);
}

void serialize_simulation(const Archive& archive, Simulation& simulation) {
  simulation.model->serialize(archive);
  for (std::size_t i = 0; i < simulation.monitors.size(); ++i)
    simulation.monitors[i]->serialize(archive.part("monitor_" + std::to_string(i)));
}

}  // namespace stencilsim
