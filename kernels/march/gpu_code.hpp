// A pipeline as source for the GPU's marching kernel. This is plain host code.
#pragma once

#include <string>
#include <vector>

#include "kernels/march/gpu_launch.hpp"
#include "kernels/march/pipeline.hpp"

namespace stencilsim::march {

/// A plane that is read along y.
struct Edge {
  int sheet;
  int age;

  auto operator<=>(const Edge&) const = default;
};

/// Whether a sheet's older planes stay in shared memory.
inline bool is_parked(const Sheet& sheet) { return sheet.is_loaded && !sheet.is_read_by_neighbours; }

std::vector<Edge> edges_of(const Pipeline& line);

inline constexpr const char* gpu_kernel_name = "march_columns<stencilsim::GeneratedMarch>";

/// It depends on the value of no param. The kernel's second argument has a pointer for each sheet that is
/// loaded, and for each of the results. Then come the rule's arguments, and the values of each step.
std::string gpu_source(const RuleProgram& program, int variant, const Pipeline& line,
                       const MarchShape& shape);

}  // namespace stencilsim::march
