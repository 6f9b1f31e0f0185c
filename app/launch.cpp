#include "app/launch.hpp"

#include <cstdlib>

namespace stencilsim::app {
namespace {

int number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

/// As Open MPI, MPICH and its kin, and Slurm with PMIx tell it.
int ranks_of_launcher() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE"}) {
    if (const int ranks = number_in_environment(name); ranks > 0) return ranks;
  }
  return std::getenv("PMIX_RANK") != nullptr ? number_in_environment("SLURM_STEP_NUM_TASKS") : 1;
}

}  // namespace

std::unique_ptr<Launch> join_launch() {
  const int ranks = ranks_of_launcher();
  if (ranks <= 1) return std::make_unique<Launch>();
#ifdef STENCILSIM_WITH_MPI
  return join_mpi(ranks);
#else
  throw std::runtime_error(
      "this program was built without MPI; install it and build again to use several ranks");
#endif
}

}  // namespace stencilsim::app
