// The commands, and the options of each.
#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <span>
#include <string_view>

#include "app/commands/commands.hpp"

namespace stencilsim::app {

using Action = std::function<ExitStatus(const Join&)>;

struct Command {
  std::string_view name;
  std::string_view purpose;
  /// Adds its options.
  Action (*define)(CLI::App&);
  /// Whether ranks share its work. Otherwise only the leader does it.
  bool is_shared = false;
};

/// It has no name.
const Command& run_a_case();
std::span<const Command> named_commands();

}  // namespace stencilsim::app
