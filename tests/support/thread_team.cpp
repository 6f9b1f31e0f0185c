#include "tests/support/thread_team.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <stdexcept>

namespace stencilsim {
namespace {

struct PostOffice {
  std::mutex mutex;
  std::condition_variable changed;
  /// By sender and receiver.
  std::map<std::pair<int, int>, std::deque<Team::Message>> boxes;
  std::set<int> ended;
};

class ThreadTeam final : public Team {
 public:
  ThreadTeam(int rank, int size, PostOffice& office) : Team(rank, size), office_(office) {}
  ~ThreadTeam() override {
    const std::scoped_lock guard(office_.mutex);
    office_.ended.insert(rank());
    office_.changed.notify_all();
  }

  void send(int to, Message message) override {
    const std::scoped_lock guard(office_.mutex);
    office_.boxes[{rank(), to}].push_back(std::move(message));
    office_.changed.notify_all();
  }

  Message receive(int from) override {
    std::unique_lock lock(office_.mutex);
    std::deque<Message>& box = office_.boxes[{from, rank()}];
    office_.changed.wait(lock, [&] { return !box.empty() || office_.ended.contains(from); });
    if (box.empty()) throw std::runtime_error("another rank has ended");
    Message message = std::move(box.front());
    box.pop_front();
    return message;
  }

 private:
  PostOffice& office_;
};

}  // namespace

void on_ranks(int ranks, const std::function<void(Team&)>& work) {
  PostOffice office;
  std::vector<std::future<void>> results;
  results.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    results.push_back(std::async(std::launch::async, [&, rank] {
      ThreadTeam team(rank, ranks, office);
      work(team);
    }));
  }
  for (std::future<void>& result : results) result.get();
}

}  // namespace stencilsim
