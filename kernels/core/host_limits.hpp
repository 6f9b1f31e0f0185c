// What this process may use of the machine, with containers and batch systems in mind.
#pragma once

namespace stencilsim {

/// The least of the affinity mask, the cgroup's quota and OMP_NUM_THREADS.
int usable_cores();

/// The least of the system's available memory, and what the cgroup and `ulimit -v` leave.
double free_host_bytes();

}  // namespace stencilsim
