#include "app/process/launch.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <optional>

namespace stencilsim::app {
namespace {

std::optional<int> number_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::optional(static_cast<int>(std::strtol(text, nullptr, 10))) : std::nullopt;
}

/// A command typed in `srun --pty bash` inherits the variables of the shell's task, but no other rank runs
/// it. The tasks of an srun that is typed there have no terminal, and MPICH's mpiexec marks its own.
bool is_typed_in_a_slurm_shell() {
  return number_in_environment("SLURM_PTY_PORT") && number_in_environment("SLURM_TASK_PID") != getpid() &&
         !number_in_environment("MPI_LOCALNRANKS") && std::ifstream("/dev/tty");
}

struct Place {
  int rank = 0;
  int ranks = 1;
};

std::optional<Place> place_in(const char* rank, const char* ranks) {
  const int count = number_in_environment(ranks).value_or(0);
  return count > 0 ? std::optional(Place{number_in_environment(rank).value_or(0), count}) : std::nullopt;
}

/// Reads the rank and the number of ranks from the variables of Open MPI, MPICH and its kin, or Slurm with
/// PMIx.
Place place_from_launcher() {
  if (const auto place = place_in("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE")) return *place;
  if (const auto place = place_in("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE")) return *place;
  if (is_typed_in_a_slurm_shell()) return {};
  if (const auto place = place_in("PMI_RANK", "PMI_SIZE")) return *place;
  if (!number_in_environment("PMIX_RANK")) return {};
  return place_in("PMIX_RANK", "SLURM_STEP_NUM_TASKS").value_or(Place{});
}

}  // namespace

bool is_first_rank() { return place_from_launcher().rank == 0; }

std::unique_ptr<Launch> join_launch() {
  const int ranks = place_from_launcher().ranks;
  if (ranks == 1) return std::make_unique<Launch>();
#ifdef STENCILSIM_WITH_MPI
  return join_mpi(ranks);
#else
  throw std::runtime_error(
      "this program was built without MPI; install it and build again to use several ranks");
#endif
}

}  // namespace stencilsim::app
