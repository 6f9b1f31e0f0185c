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

std::vector<Edge> edges_of(const Pipeline& line);

/// The kernel's second argument has a pointer for each field that it loads, and for each of the results. Then
/// come the rule's arguments, and the values of each step.
struct GpuCode {
  static constexpr const char* kernel_name = "march_columns<stencilsim::GeneratedMarch>";

  GpuCode(const RuleProgram& program, int variant, const Pipeline& line, const MarchShape& shape);

  std::vector<int> loaded_fields;
  /// It depends on the value of no param.
  std::string source;
};

}  // namespace stencilsim::march
