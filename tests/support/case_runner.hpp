// Runs cases in this process, and reads what they wrote.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solver/run/case.hpp"
#include "solver/run/memory_sink.hpp"
#include "solver/run/request.hpp"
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

/// What a run left, in a folder or in memory.
struct Results {
  std::shared_ptr<Scratch> folder;
  Summary summary;
  /// Takes the place of the folder for a run in memory.
  std::shared_ptr<const RunResults> memory = {};

  [[nodiscard]] Table table(const std::string& monitor) const;
  [[nodiscard]] int frame_count() const;
  /// A negative index counts from the end.
  [[nodiscard]] Frame frame(const std::string& field, int index = -1) const;
  /// Reads from an HDF5 file, so it needs the folder.
  [[nodiscard]] Column dataset(const std::string& file, const std::string& name) const;
};

Case read_for_cpu(const std::string& yaml, const Overrides& overrides = {});

Summary run_in_folder(const Case& job, Device& device, const FolderChoice& folder,
                      const RunRequest& request = {});
Results run_in_memory(const Case& job, Device& device);

/// Runs the case in a temporary folder.
Results run_on(Device& device, const std::string& yaml, const Overrides& overrides = {},
               const std::string& source = "case.yaml");

/// Runs configs/NAME.yaml.
Results run_example_on(Device& device, const std::string& name, const Overrides& overrides);

/// All errors of a case, also those that only its set-up finds. Empty if it has none.
std::string errors_of(const std::string& yaml, const Overrides& overrides = {});
/// All warnings of a case and of its set-up, one to a line.
std::string warnings_of(const std::string& yaml, const Overrides& overrides = {});

double largest_magnitude(std::span<const double> values);
/// Infinite if the sizes differ or something is NaN.
double largest_difference(std::span<const double> a, std::span<const double> b);

/// Tests that run whole cases, on the CPU and on the GPU.
class CaseTest : public OnDevice {
 protected:
  static Results run(const std::string& yaml, const Overrides& overrides = {});
  /// Runs the case on the reference engine, in memory.
  static Results run_on_reference(const std::string& yaml, const Overrides& overrides = {});
  /// Runs configs/NAME.yaml.
  static Results run_example(const std::string& name, const Overrides& overrides = {});
};

}  // namespace stencilsim
