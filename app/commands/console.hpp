#pragma once

#include <string>

#include "app/commands/commands.hpp"
#include "app/process/progress_display.hpp"

namespace stencilsim::app {

/// On standard output. Throws if it does not get there, as on a full disk.
void print_answer(const std::string& text);

/// What a command says on standard error.
class Console {
 public:
  /// A silent one leaves all to another rank that says the same.
  explicit Console(bool quiet, bool silent = false) : quiet_(quiet || silent), silent_(silent) {}

  /// Warnings and errors, which --quiet leaves.
  void warn(const std::string& line);
  void tell(const std::string& line);
  void note(const std::string& text) { tell("note: " + text); }
  /// Names the pictures in a folder, or says that this build draws none.
  void offer_pictures(const std::filesystem::path& folder, const std::vector<std::string>& names);
  void show(const ProgressLine& progress);

  /// A request that speaks through it, and obeys the options and the signals.
  RunRequest request_for(const CaseOptions& options);

 private:
  bool quiet_;
  bool silent_;
  ProgressDisplay display_;
};

}  // namespace stencilsim::app
