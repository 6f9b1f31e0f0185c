// The commands and their options as plain data, and the documents that are made from that.
#pragma once

#include <string>
#include <vector>

namespace stencilsim::app {

struct Usage {
  struct Option {
    /// The option's names, with their dashes. A positional argument has one name, without a dash.
    std::vector<std::string> names;
    /// What stands for its value; empty for a flag.
    std::string value;
    std::string help;
    bool is_required = false;

    [[nodiscard]] bool is_positional() const { return !names.front().starts_with('-'); }
  };

  /// Empty for the default command, which runs a case.
  std::string command;
  std::string purpose;
  std::vector<Option> options;
};

/// The man page, in roff. `closing` is text that keeps its line breaks.
std::string man_page(const std::vector<Usage>& usages, const std::string& closing);

/// `shell` is bash, zsh or fish.
std::string completion_script(const std::vector<Usage>& usages, const std::string& shell);

}  // namespace stencilsim::app
