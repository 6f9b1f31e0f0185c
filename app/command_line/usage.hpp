// The commands and their options as plain data, and the documents that are made from that.
#pragma once

#include <string>
#include <vector>

namespace stencilsim::app {

struct Usage {
  struct Option {
    /// With their dashes. A positional argument has one name, without any.
    std::vector<std::string> names;
    /// What stands for its value; empty for a flag.
    std::string value;
    std::string help;
    bool is_required = false;

    [[nodiscard]] bool is_positional() const { return !names.front().starts_with('-'); }
  };

  /// Empty for the first, which runs a case.
  std::string command;
  std::string purpose;
  std::vector<Option> options;
};

/// In roff. `closing` is text that keeps its lines.
std::string man_page(const std::vector<Usage>& usages, const std::string& closing);

/// For bash, zsh or fish.
std::string completion_script(const std::vector<Usage>& usages, const std::string& shell);

}  // namespace stencilsim::app
