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
  /// Adds the command's options to a parser, and returns what to do once they are parsed.
  Action (*define)(CLI::App&);
  /// True if ranks share the command's work. Otherwise only the leader does it.
  bool is_shared = false;
};

/// The default command, which has no name.
const Command& run_a_case();
std::span<const Command> named_commands();

}  // namespace stencilsim::app
