// The one place where an error becomes a message and an exit status.
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "app/command_line.hpp"
#include "app/run_command.hpp"
#include "solver/case/diagnostics.hpp"
#include "solver/run/model.hpp"

namespace {

enum ExitStatus : int { finished = 0, machine_failed = 1, bad_input = 2, blew_up = 3 };

int report(const char* message, ExitStatus status) {
  std::fprintf(stderr, "stencilsim: error: %s\n", message);
  return status;
}

}  // namespace

int main(int count, char** arguments) {
  // A limit on the size of files is then an error to report, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    if (const auto options = stencilsim::app::parse_command_line(count, arguments))
      stencilsim::app::run_command(*options);
    return finished;
  } catch (const stencilsim::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return bad_input;
  } catch (const stencilsim::BlowUp& error) {
    return report(error.what(), blew_up);
  } catch (const std::bad_alloc&) {
    return report("out of memory", machine_failed);
  } catch (const std::exception& error) {
    return report(error.what(), machine_failed);
  }
}
