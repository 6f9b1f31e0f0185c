#include "app/commands/console.hpp"
#include "kernels/core/host_limits.hpp"
#include "solver/bench/device_report.hpp"

namespace stencilsim::app {

ExitStatus devices_command(bool as_json) {
  const std::vector<bench::DeviceReport> reports = bench::survey_devices(usable_cores(), {.repeats = 3});
  std::string text;
  for (const bench::DeviceReport& report : reports) text += (text.empty() ? "" : "\n") + report.to_text();
  print_answer(as_json ? bench::to_json(reports) : text);
  return ExitStatus::finished;
}

}  // namespace stencilsim::app
