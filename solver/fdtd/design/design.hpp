// The key `design`, and what it adds to a run.
#pragma once

#include "solver/fdtd/stepping/study.hpp"
#include "solver/run/monitors.hpp"
#include "solver/run/search.hpp"

namespace stencilsim::fdtd {

schema::Key design_key();

/// Adds the monitors that write a design's files to `monitors`, and their tables to the study. Returns the
/// optimisation, if the case asks for one.
std::shared_ptr<Search> read_design(const Value& root, Study& study,
                                    std::vector<MonitorPlan<WaveModel>>& monitors, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
