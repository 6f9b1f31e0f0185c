#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/devices.hpp"

namespace stencilsim::app {

struct RunOptions {
  std::filesystem::path case_file;
  std::vector<std::string> overrides;
  std::filesystem::path folder;
  DeviceChoice device;
  int threads = 1;
  bool force = false;
  bool quiet = false;
  bool json = false;
};

/// Empty if it has answered --help or --version. Throws InputError.
std::optional<RunOptions> parse_command_line(int count, const char* const* arguments);

}  // namespace stencilsim::app
