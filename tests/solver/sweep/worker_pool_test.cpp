#include "solver/sweep/worker_pool.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <utility>

#include "kernels/dispatch.hpp"

namespace stencilsim::sweep {
namespace {

/// The threads that each run gets. The first `together` runs wait for each other.
std::vector<int> threads_dealt_by(const WorkerPool& pool, std::size_t runs, int together) {
  std::vector<int> threads(runs);
  std::atomic<int> busy = 0;
  std::latch have_started(together);
  const auto open = [](const DeviceOptions& options) { return open_device(DeviceKind::cpu, options); };
  pool.deal(0, runs, open, [&](std::size_t index, Device& device) {
    threads[index] = device.options().threads;
    EXPECT_LE(busy += threads[index], pool.threads);
    if (std::cmp_less(index, together)) have_started.arrive_and_wait();
    busy -= threads[index];
    return true;
  });
  EXPECT_THAT(threads, testing::Each(testing::Ge(pool.threads / pool.workers)));
  threads.resize(together);
  return threads;
}

TEST(WorkerPool, LeavesNoThreadIdle) {
  using testing::ElementsAre;
  EXPECT_THAT(threads_dealt_by({3, 8, 8}, 6, 3), ElementsAre(3, 3, 2));
  EXPECT_THAT(threads_dealt_by({4, 4, 4}, 9, 1), ElementsAre(4));
  EXPECT_THAT(threads_dealt_by({5, 5, 5}, 12, 2), ElementsAre(3, 2));
  EXPECT_THAT(threads_dealt_by({4, 4, 2}, 9, 3), ElementsAre(2, 1, 1));
}

TEST(WorkerPool, GivesATinyRunNoMoreThanItsShare) {
  const auto device = open_device(DeviceKind::cpu, {.threads = 2});
  EXPECT_EQ(WorkerPool::for_runs(*device, 3, 1000).most_threads_each, 1);
  EXPECT_EQ(WorkerPool::for_runs(*device, 3, 100'000).most_threads_each, 2);
}

}  // namespace
}  // namespace stencilsim::sweep
