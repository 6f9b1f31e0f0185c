// Runs cases in this process, and reads what they wrote.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solver/run/case.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/scratch.hpp"

namespace stencilsim {

using Overrides = std::vector<std::string>;
using Column = std::vector<double>;
using Table = std::map<std::string, Column>;

struct Frame {
  double time = 0;
  Column x;
  Column y;
  Column values;

  double operator()(std::size_t i, std::size_t j) const { return values.at(j * x.size() + i); }
};

struct Results {
  std::shared_ptr<Scratch> folder;
  Summary summary;

  [[nodiscard]] Table table(const std::string& monitor) const;
  [[nodiscard]] int frame_count() const;
  /// A negative index counts from the end.
  [[nodiscard]] Frame frame(const std::string& field, int index = -1) const;
  [[nodiscard]] Column dataset(const std::string& file, const std::string& name) const;
};

Case read_for_cpu(const std::string& yaml, const Overrides& overrides = {});

Results run_on(Device& device, const std::string& yaml, const Overrides& overrides = {},
               const std::string& source = "case.yaml");

/// configs/NAME.yaml.
Results run_example_on(Device& device, const std::string& name, const Overrides& overrides);

/// All errors of a case, also those that only its set-up finds. Empty if it has none.
std::string errors_of(const std::string& yaml, const Overrides& overrides = {});
/// Its warnings, one to a line.
std::string warnings_of(const std::string& yaml, const Overrides& overrides = {});

double largest_magnitude(std::span<const double> values);
/// Infinite if the sizes differ or something is NaN.
double largest_difference(std::span<const double> a, std::span<const double> b);

/// Tests that run whole cases, on the CPU and on the GPU.
class CaseTest : public OnDevice {
 protected:
  static Results run(const std::string& yaml, const Overrides& overrides = {});
  static Results run_on_reference(const std::string& yaml, const Overrides& overrides = {});
  /// configs/NAME.yaml.
  static Results run_example(const std::string& name, const Overrides& overrides = {});
};

}  // namespace stencilsim
