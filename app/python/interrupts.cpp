#include "app/python/interrupts.hpp"

#include <atomic>
#include <csignal>

namespace stencilsim::python {
namespace {

std::atomic<int> interrupts;
void (*python_handler)(int) = nullptr;

void count_and_pass_on(int signal) {
  ++interrupts;
  python_handler(signal);
}

}  // namespace

int count_interrupts() {
  struct sigaction action{};
  sigaction(SIGINT, nullptr, &action);
  const bool is_plain_function =
      (action.sa_flags & SA_SIGINFO) == 0 && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
  if (python_handler == nullptr && is_plain_function) python_handler = action.sa_handler;
  // Another library's handler stays, since it may call this counter.
  if (is_plain_function && action.sa_handler == python_handler) {
    action.sa_handler = count_and_pass_on;
    sigaction(SIGINT, &action, nullptr);
  }
  return interrupts;
}

}  // namespace stencilsim::python
