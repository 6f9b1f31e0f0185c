// How this process was started: alone, or as one of the ranks of mpirun.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "kernels/core/team.hpp"

namespace stencilsim::app {

enum class ExitStatus : std::uint8_t {
  finished = 0,
  machine_failed = 1,
  bad_input = 2,
  blew_up = 3,
  stopped = 4
};

/// How a command ended.
struct Ending {
  ExitStatus status = ExitStatus::finished;
  /// What to print; empty unless it was an error.
  std::string message = {};
};

/// Another rank has ended, and this one cannot go on without it.
class RankEnded : public std::runtime_error {
 public:
  RankEnded(ExitStatus its_status, const std::string& message)
      : std::runtime_error(message), status(its_status) {}

  ExitStatus status;
};

/// This base class is the launch of a process on its own. An MPI launch overrides it.
class Launch {
 public:
  virtual ~Launch() = default;

  [[nodiscard]] virtual Team& team() { return Team::alone(); }
  /// This rank's index among the ranks on this machine.
  [[nodiscard]] virtual int local_rank() const { return 0; }
  /// The number of ranks that may use the same cores as this one, itself included.
  [[nodiscard]] virtual int core_sharers() const { return 1; }
  /// Waits for all ranks to end, and returns the first error among them, or else the leader's ending.
  virtual Ending conclude(Ending own) { return own; }
};

/// Joins the other ranks. Only a command whose work they share calls it.
using Join = std::function<Launch&()>;

/// Asks only the launcher's variables, and waits for no other rank. A process on its own is the first.
bool is_first_rank();

/// Starts MPI only under a launcher with several ranks, and then waits for them.
std::unique_ptr<Launch> join_launch();

/// Exists only in a build with MPI. `ranks` is their number as the launcher gives it.
std::unique_ptr<Launch> join_mpi(int ranks);

}  // namespace stencilsim::app
