#include "app/commands/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "app/process/signals.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::app {

void print_answer(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

void Console::warn(const std::string& line) {
  if (silent_) return;
  display_.wipe();
  // A closed standard error must not end a run, so failures are ignored.
  std::fputs((line + '\n').c_str(), stderr);
}

void Console::tell(const std::string& line) {
  if (!quiet_) warn(line);
}

void Console::offer_pictures(const std::filesystem::path& folder, const std::vector<std::string>& names) {
  if (!pictures::can_draw()) return note("this build has no Cairo, so it draws no pictures");
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    if (exists(folder / name)) paths.push_back(folder / name);
  }
  if (!paths.empty()) tell(fmt::format("pictures: {}", fmt::join(paths, ", ")));
}

void Console::show(const ProgressLine& progress) {
  if (!quiet_) display_.show(progress);
}

RunRequest Console::request_for(const CaseOptions& options) {
  RunRequest request{.started = options.started,
                     .is_asked_to_stop = is_asked_to_stop,
                     .checkpoints_asked_for = checkpoints_asked_for,
                     .note = [this](const std::string& text) { note(text); },
                     .warn = [this](const std::string& line) { warn(line); }};
  if (options.max_minutes) {
    // The clock would overflow after some centuries.
    const std::chrono::duration<double> limit(60 * std::min(*options.max_minutes, 1e7));
    request.deadline = options.started + std::chrono::duration_cast<WallClock::duration>(limit);
  }
  return request;
}

}  // namespace stencilsim::app
