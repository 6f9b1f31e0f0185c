#pragma once

#include <string>

#include "app/commands/commands.hpp"
#include "app/process/progress_display.hpp"

namespace stencilsim::app {

/// Prints on standard output. Throws if the text does not get there, as on a full disk.
void print_answer(const std::string& text);

/// What a command says on standard error.
class Console {
 public:
  /// A silent console prints nothing, not even warnings, since another rank says the same.
  explicit Console(bool quiet, bool silent = false) : quiet_(quiet || silent), silent_(silent) {}

  /// Prints a warning or an error, even with --quiet.
  void warn(const std::string& line);
  void tell(const std::string& line);
  void note(const std::string& text) { tell("note: " + text); }
  /// Names the pictures in a folder, or says that this build draws none.
  void offer_pictures(const std::filesystem::path& folder, const std::vector<std::string>& names);
  void show(const ProgressLine& progress);

  /// A request whose messages go to this console, and which follows the options and the signals.
  RunRequest request_for(const CaseOptions& options);

 private:
  bool quiet_;
  bool silent_;
  ProgressDisplay display_;
};

}  // namespace stencilsim::app
