#pragma once

#include <functional>
#include <string>

namespace stencilsim::app {

struct ProgressLine {
  double fraction;
  /// The fraction that was already done when `seconds` began.
  double first_fraction;
  double seconds;
  std::function<std::string()> details;
};

/// On a terminal, a bar that is redrawn. In a log, plain lines that grow sparser.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { wipe(); }

  void show(const ProgressLine& progress);
  /// Clears the bar's line for other text.
  void wipe();

 private:
  bool on_terminal_;
  bool has_bar_ = false;
  double next_seconds_;
};

}  // namespace stencilsim::app
