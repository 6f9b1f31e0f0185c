// The one place where an error becomes a message and an exit status.
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "app/command_line.hpp"
#include "solver/case/diagnostics.hpp"
#include "solver/run/model.hpp"

namespace {

using stencilsim::app::ExitStatus;

int report(const char* message, ExitStatus status) {
  std::fprintf(stderr, "stencilsim: error: %s\n", message);
  return static_cast<int>(status);
}

}  // namespace

int main(int count, char** arguments) {
  // A limit on the size of files is then an error to report, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Until a run can answer it, a request for a checkpoint must not end the process.
  std::signal(SIGUSR1, SIG_IGN);
  try {
    return static_cast<int>(stencilsim::app::obey(count, arguments));
  } catch (const stencilsim::InputError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(ExitStatus::bad_input);
  } catch (const stencilsim::BlowUp& error) {
    return report(error.what(), ExitStatus::blew_up);
  } catch (const std::bad_alloc&) {
    return report("out of memory", ExitStatus::machine_failed);
  } catch (const std::exception& error) {
    return report(error.what(), ExitStatus::machine_failed);
  }
}
