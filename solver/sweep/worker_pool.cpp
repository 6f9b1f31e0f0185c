#include "solver/sweep/worker_pool.hpp"

#include <omp.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "kernels/core/host_limits.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim::sweep {
namespace {

/// About how many cells keep one CPU thread busy, and how many a whole GPU.
constexpr std::int64_t cells_per_thread = 1 << 20;
constexpr std::int64_t cells_per_gpu = 1 << 22;
/// With fewer cells than this for each, threads that would be idle otherwise gain a run nothing.
constexpr std::int64_t least_cells_per_thread = 1 << 14;
constexpr std::int64_t most_gpu_streams = 16;
/// A generous estimate of a run's memory: any method in float64, with frames and tables.
constexpr double bytes_per_cell = 400;
constexpr double bytes_per_run = 200e6;

bool are_threads_bound() { return omp_get_proc_bind() != omp_proc_bind_false; }

void call_on_threads(int workers, const std::function<void()>& work) {
  if (workers == 1) return work();
  // Under OMP_PROC_BIND, OpenMP puts every thread that it did not start on the first core.
  if (are_threads_bound()) {
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(workers) proc_bind(spread)
    work();
    return;
  }
  // Unlike nested teams, the teams of such threads last from one loop to the next.
  std::vector<std::jthread> others;
  for (int i = 1; i < workers; ++i) others.emplace_back(work);
  work();
}

/// Hands out runs in order, each with its threads. A run keeps those to its end, so the runs that would be
/// left over for a last, partly idle wave go first and share all threads, and the later waves are full.
class Dealer {
 public:
  struct Hand {
    std::size_t index;
    int threads;
  };

  Dealer(const WorkerPool& pool, std::size_t first, std::size_t end)
      : pool_(pool), next_(first), first_wave_end_(first + (end - first) % pool.workers), end_(end) {}

  /// Waits until a worker's share of the threads is idle. Returns nothing if no run is left to start.
  std::optional<Hand> take() {
    const int share = pool_.threads / pool_.workers;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return next_ >= end_ || idle_threads_ >= share; });
    if (next_ >= end_) return std::nullopt;
    const std::size_t in_wave = (next_ < first_wave_end_ ? first_wave_end_ : end_) - next_;
    const auto sharers = static_cast<int>(std::min<std::size_t>(in_wave, idle_workers_));
    const int threads = std::clamp(ceil_div(idle_threads_, sharers), share, pool_.most_threads_each);
    idle_threads_ -= threads;
    --idle_workers_;
    return Hand{next_++, threads};
  }

  void give_back(const Hand& hand, bool may_go_on) {
    const std::scoped_lock guard(mutex_);
    idle_threads_ += hand.threads;
    ++idle_workers_;
    if (!may_go_on) next_ = end_;
    changed_.notify_all();
  }

 private:
  const WorkerPool& pool_;
  std::size_t next_;
  std::size_t first_wave_end_;
  std::size_t end_;
  int idle_threads_ = pool_.threads;
  int idle_workers_ = pool_.workers;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

WorkerPool WorkerPool::for_runs(const Device& device, std::size_t runs, std::int64_t cells) {
  const int threads = device.options().threads;
  cells = std::max<std::int64_t>(cells, 1);
  const std::int64_t useful = device.kind() == DeviceKind::cuda
                                  ? std::min(most_gpu_streams, cells_per_gpu / cells)
                                  : threads / ceil_div(cells, cells_per_thread);
  const auto fitting =
      static_cast<std::int64_t>(std::min(device.free_bytes(), free_host_bytes()) /
                                (bytes_per_run + bytes_per_cell * static_cast<double>(cells)));
  const auto workers = static_cast<int>(
      std::max<std::int64_t>(1, std::min({useful, fitting, static_cast<std::int64_t>(runs)})));
  // Threads do not pace a run on a GPU, and bound threads cannot move to another worker's cores.
  if (device.kind() == DeviceKind::cuda || are_threads_bound()) {
    const int share = std::max(1, threads / workers);
    return {workers, workers * share, share};
  }
  return {workers, threads,
          static_cast<int>(
              std::clamp<std::int64_t>(cells / least_cells_per_thread, ceil_div(threads, workers), threads))};
}

void WorkerPool::deal(std::size_t first, std::size_t end, const OpenDevice& open_device,
                      const std::function<bool(std::size_t, Device&)>& work) const {
  Dealer dealer(*this, first, end);
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_at = end;
  const auto take_work = [&] {
    std::unique_ptr<Device> device;
    int opened_with = 0;
    while (const std::optional<Dealer::Hand> hand = dealer.take()) {
      bool may_go_on = false;
      try {
        if (std::exchange(opened_with, hand->threads) != hand->threads)
          device = open_device({.threads = hand->threads, .sharers = workers});
        may_go_on = work(hand->index, *device);
      } catch (...) {
        const std::scoped_lock guard(mutex);
        if (hand->index < failed_at) {
          failed_at = hand->index;
          failure = std::current_exception();
        }
      }
      dealer.give_back(*hand, may_go_on);
    }
  };
  call_on_threads(workers, take_work);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stencilsim::sweep
