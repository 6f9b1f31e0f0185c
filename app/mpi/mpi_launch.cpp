// The ranks of mpirun. All that they say goes through one ordered channel from each to each, and a rank's
// last message is how it ended. So whoever waits for a rank that has failed learns of it, and none hangs.
#include <fmt/format.h>
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <optional>
#include <thread>

#include "app/process/launch.hpp"

namespace stencilsim::app {
namespace {

enum Tag : std::uint8_t { part_of_message, end_of_message, ending };

/// MPI counts in an int.
constexpr std::size_t longest_part = 1 << 30;

/// MPI's own waits spin, and would take the core of a rank that has work.
template <class Test>
void wait_until(const Test& is_done) {
  using namespace std::chrono_literals;
  for (const auto start = std::chrono::steady_clock::now(); !is_done();) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited < 2ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 50, 5ms));
    }
  }
}

int ask(int (*question)(MPI_Comm, int*), MPI_Comm ranks) {
  int answer = 0;
  question(ranks, &answer);
  return answer;
}

/// A failing call of MPI ends all ranks by itself, so none is checked.
class MpiTeam final : public Team {
 public:
  explicit MpiTeam(int on_this_machine)
      : Team(ask(MPI_Comm_rank, MPI_COMM_WORLD), ask(MPI_Comm_size, MPI_COMM_WORLD)),
        on_this_machine_(on_this_machine),
        endings_(size()) {}

  [[nodiscard]] int on_this_machine() const override { return on_this_machine_; }

  void send(int to, Message message) override { post(to, std::move(message), end_of_message); }

  void await_sent() override {
    wait_until([&] {
      on_their_way_.remove_if([](Parcel& parcel) {
        int is_done = 0;
        MPI_Testall(static_cast<int>(parcel.parts.size()), parcel.parts.data(), &is_done,
                    MPI_STATUSES_IGNORE);
        return is_done != 0;
      });
      return on_their_way_.empty();
    });
  }

  Message receive(int from) override {
    Message message;
    while (!endings_[from]) {
      if (take_part(from, message) == end_of_message) return message;
    }
    const Ending its = endings_[from].value_or(Ending{});
    if (its.message.empty())
      throw std::runtime_error(fmt::format("rank {} has ended early; were all given the same case?", from));
    throw RankEnded(its.status, its.message);
  }

  Ending conclude(const Ending& own) {
    const std::string text = static_cast<char>(own.status) + own.message;
    const std::span bytes = as_bytes(std::span(text));
    for (int to = 0; to < size(); ++to) {
      if (to != rank()) post(to, {bytes.begin(), bytes.end()}, ending);
    }
    endings_[rank()] = own;
    // What is still on its way has to be taken, or its sender would wait for ever.
    for (Message unread; !std::ranges::all_of(endings_, &std::optional<Ending>::has_value); unread.clear())
      take_part(MPI_ANY_SOURCE, unread);
    await_sent();
    const auto failed =
        std::ranges::find_if(endings_, [](const auto& its) { return its && !its->message.empty(); });
    return (failed != endings_.end() ? *failed : endings_.front()).value_or(own);
  }

 private:
  struct Parcel {
    Message bytes;
    std::vector<MPI_Request> parts = {};
  };

  void post(int to, Message message, Tag last_tag) {
    Parcel& parcel = on_their_way_.emplace_back(Parcel{std::move(message)});
    for (std::size_t sent = 0; parcel.parts.empty() || sent < parcel.bytes.size(); sent += longest_part) {
      const std::size_t left = parcel.bytes.size() - sent;
      MPI_Isend(parcel.bytes.data() + sent, static_cast<int>(std::min(left, longest_part)), MPI_BYTE, to,
                left > longest_part ? part_of_message : last_tag, MPI_COMM_WORLD,
                &parcel.parts.emplace_back());
    }
  }

  /// Receives one part and returns its tag. The part is appended to the message or, if it is a rank's ending,
  /// noted as that.
  int take_part(int from, Message& message) {
    MPI_Status status{};
    wait_until([&] {
      int has_come = 0;
      MPI_Iprobe(from, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
      return has_come != 0;
    });
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    message.resize(message.size() + bytes);
    std::byte* const part = message.data() + message.size() - bytes;
    MPI_Recv(part, bytes, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (status.MPI_TAG == ending) {
      endings_[status.MPI_SOURCE] = {static_cast<ExitStatus>(*part),
                                     std::string(reinterpret_cast<const char*>(part) + 1, bytes - 1)};
    }
    return status.MPI_TAG;
  }

  int on_this_machine_;
  std::list<Parcel> on_their_way_;
  std::vector<std::optional<Ending>> endings_;
};

/// The ranks on this machine.
struct Neighbours {
  int rank;
  int count;
  int core_sharers;
};

Neighbours find_neighbours() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  Neighbours found{ask(MPI_Comm_rank, machine), ask(MPI_Comm_size, machine), 0};
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(found.count);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
  MPI_Comm_free(&machine);
  found.core_sharers = static_cast<int>(
      std::ranges::count_if(all, [&](const cpu_set_t& other) { return CPU_EQUAL(&own, &other); }));
  return found;
}

class MpiLaunch final : public Launch {
 public:
  MpiLaunch() = default;
  MpiLaunch(const MpiLaunch&) = delete;
  MpiLaunch& operator=(const MpiLaunch&) = delete;
  ~MpiLaunch() override { MPI_Finalize(); }

  [[nodiscard]] Team& team() override { return team_; }
  [[nodiscard]] int local_rank() const override { return neighbours_.rank; }
  [[nodiscard]] int core_sharers() const override { return neighbours_.core_sharers; }
  Ending conclude(Ending own) override { return team_.conclude(own); }

 private:
  Neighbours neighbours_ = find_neighbours();
  MpiTeam team_{neighbours_.count};
};

}  // namespace

std::unique_ptr<Launch> join_mpi(int ranks) {
  // The writer's thread gathers a frame, while the main one waits.
  int threading = MPI_THREAD_SINGLE;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
  auto launch = std::make_unique<MpiLaunch>();
  if (threading < MPI_THREAD_SERIALIZED) throw std::runtime_error("this MPI cannot be used from threads");
  if (launch->team().size() != ranks)
    throw std::runtime_error(
        "the launcher belongs to another MPI than the one that this program was built with");
  return launch;
}

}  // namespace stencilsim::app
