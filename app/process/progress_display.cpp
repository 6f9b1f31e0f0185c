#include "app/process/progress_display.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "app/process/progress_words.hpp"

namespace stencilsim::app {
namespace {

constexpr double redraw_seconds = 0.1;
constexpr double first_line_seconds = 5;
constexpr double sparsest_line_seconds = 600;
constexpr const char* wipe_line = "\r\033[K";

std::string describe(const ProgressLine& progress) {
  const double done = progress.fraction - progress.first_fraction;
  const std::string left =
      done > 0 ? describe_seconds(progress.seconds * (1 - progress.fraction) / done) : "?";
  return fmt::format("{:3.0f}%  {}  {} left", 100 * progress.fraction, progress.details(), left);
}

/// A line that wraps cannot be redrawn.
std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressDisplay::ProgressDisplay()
    : on_terminal_(isatty(STDERR_FILENO) != 0),
      next_seconds_(on_terminal_ ? redraw_seconds : first_line_seconds) {}

void ProgressDisplay::wipe() {
  if (has_bar_) std::fputs(wipe_line, stderr);
  has_bar_ = false;
}

void ProgressDisplay::show(const ProgressLine& progress) {
  const double seconds = progress.seconds;
  if (seconds < next_seconds_) return;
  if (!on_terminal_) {
    next_seconds_ = seconds + std::min(seconds, sparsest_line_seconds);
    std::fputs((describe(progress) + '\n').c_str(), stderr);
    return;
  }
  constexpr int width = 24;
  const std::string bar(static_cast<std::size_t>(progress.fraction * width), '#');
  const std::string line = fmt::format("[{:-<{}}] {}", bar, width, describe(progress));
  std::fputs((wipe_line + line.substr(0, terminal_columns() - 1)).c_str(), stderr);
  next_seconds_ = seconds + redraw_seconds;
  has_bar_ = true;
}

}  // namespace stencilsim::app
