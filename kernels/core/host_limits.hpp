// What this process may use of the machine, with containers and batch systems in mind.
#pragma once

namespace stencilsim {

/// The least of the affinity mask, the cgroup's quota and OMP_NUM_THREADS. The first two are shared out
/// among this many processes.
int usable_cores(int sharers = 1);

/// The least of the system's available memory, and what the cgroup and `ulimit -v` leave.
double free_host_bytes();

}  // namespace stencilsim
