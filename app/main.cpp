// The one place where an error becomes a message and an exit status.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "app/command_line/dispatch.hpp"
#include "solver/case/text/diagnostics.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::app {
namespace {

/// Turns the exception that is being handled into an ending. On any rank but the first, the message names the
/// rank.
Ending ending_of_error(int rank) {
  const std::string whose = rank > 0 ? fmt::format("rank {}: ", rank) : "";
  const auto error = [&](ExitStatus status, const char* cause) {
    return Ending{status, fmt::format("{}stencilsim: error: {}", whose, cause)};
  };
  try {
    throw;
  } catch (const RankEnded& other) {
    return {other.status, other.what()};
  } catch (const InputError& mistake) {
    return {ExitStatus::bad_input, whose + mistake.what()};
  } catch (const BlowUp& blow_up) {
    return error(ExitStatus::blew_up, blow_up.what());
  } catch (const std::bad_alloc&) {
    return error(ExitStatus::machine_failed, "out of memory");
  } catch (const std::exception& failure) {
    return error(ExitStatus::machine_failed, failure.what());
  }
}

int run_program(int count, const char* const* arguments) {
  std::unique_ptr<Launch> launch;
  Ending ending;
  try {
    ending.status = dispatch(count, arguments, [&]() -> Launch& { return *(launch = join_launch()); });
  } catch (const std::exception&) {
    ending = ending_of_error(launch ? launch->team().rank() : 0);
  }
  if (launch) ending = launch->conclude(ending);
  // The launcher passes on the leader's status, and would report each other rank that has one.
  if (!(launch ? launch->team().leads() : is_first_rank())) return 0;
  if (!ending.message.empty()) std::fprintf(stderr, "%s\n", ending.message.c_str());
  return static_cast<int>(ending.status);
}

}  // namespace
}  // namespace stencilsim::app

int main(int count, char** arguments) {
  // A closed standard stream would pass its number on to a file, and its text with it.
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  // A limit on the size of files is then an error to report, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Until a run can answer it, a request for a checkpoint must not end the process.
  std::signal(SIGUSR1, SIG_IGN);
  return stencilsim::app::run_program(count, arguments);
}
