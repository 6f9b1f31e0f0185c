#include <fmt/format.h>

#include "app/console.hpp"
#include "solver/case/text_file.hpp"
#include "solver/models.hpp"
#include "solver/sweep/sweep.hpp"

namespace stencilsim::app {

ExitStatus check_command(const CaseOptions& options) {
  Console console(options.quiet);
  const sweep::Plan plan(read_text_file(options.case_file), options.case_file.string(), options.overrides,
                         false, models());
  sweep::Request request{.run = console.request_for(options), .threads = options.threads};
  DeviceOpener opener(options.device, request.run.note);
  request.open_device = [&](const DeviceOptions& wanted) { return opener.open(wanted); };
  for (const std::string& warning : sweep::validate(plan, request).warnings) console.warn(warning);
  fmt::print("{} is valid\n", options.case_file.string());
  return ExitStatus::finished;
}

}  // namespace stencilsim::app
