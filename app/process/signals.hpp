#pragma once

namespace stencilsim::app {

/// From now on SIGINT, SIGTERM, SIGHUP and SIGUSR2 ask to stop, and SIGUSR1 asks for a checkpoint. Another
/// SIGINT, after a second or more, ends the process at once.
void watch_signals();

bool is_asked_to_stop();
int checkpoints_asked_for();

}  // namespace stencilsim::app
