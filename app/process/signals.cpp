#include "app/process/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace stencilsim::app {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a handler has no other way to speak.
/// When a stop was first asked for, in milliseconds; 0 until then.
std::atomic<std::int64_t> stop_asked_at = 0;
std::atomic<int> checkpoint_requests = 0;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void on_signal(int number) {
  if (number == SIGUSR1) {
    ++checkpoint_requests;
    return;
  }
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t milliseconds = 1 + now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  // Tools such as timeout send each signal twice.
  if (stop_asked_at.compare_exchange_strong(first, milliseconds) || number != SIGINT ||
      milliseconds - first < 1000)
    return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

}  // namespace

void watch_signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  // SIGUSR2 is the request to stop that mpirun passes on without killing the ranks soon after.
  for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) sigaction(number, &action, nullptr);
  // Leave SIGHUP alone if it is ignored, as under nohup.
  struct sigaction hangup{};
  if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
  // Whoever read the messages may be gone, and the run's files still matter.
  std::signal(SIGPIPE, SIG_IGN);
}

bool is_asked_to_stop() { return stop_asked_at != 0; }
int checkpoints_asked_for() { return checkpoint_requests; }

}  // namespace stencilsim::app
