// One case, from its set-up to its summary.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>

#include "solver/output/summary.hpp"
#include "solver/run/case.hpp"

namespace stencilsim {

struct Progress {
  /// Of the simulated time, reference runs included.
  double fraction;
  const Summary& summary;
};

struct RunRequest {
  std::filesystem::path folder;
  /// The case's file, which is never replaced.
  std::filesystem::path input;
  bool force = false;
  /// Wall time counts from here.
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  std::function<void(const std::string&)> note = [](const std::string&) {};
  /// For those that arise in the set-up and during the run.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  std::function<void(const Progress&)> progress = [](const Progress&) {};
};

/// Throws InputError if the run could not have its folder. It is cheap, so call it first.
void check_folder(const Case& job, const RunRequest& request);

/// Nothing is written until the model stands on the device. From then on, summary.json tells how the run
/// ended, also if this throws.
Summary run_case(const Case& job, Device& device, const RunRequest& request);

}  // namespace stencilsim
