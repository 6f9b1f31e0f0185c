#include "solver/sweep/worker_pool.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/core/host_limits.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim::sweep {
namespace {

/// About how many cells keep one CPU thread busy, and how many a whole GPU.
constexpr std::int64_t cells_per_thread = 1 << 20;
constexpr std::int64_t cells_per_gpu = 1 << 22;
constexpr std::int64_t most_gpu_streams = 16;
/// A generous estimate of a run's memory: any method in float64, with frames and tables.
constexpr double bytes_per_cell = 400;
constexpr double bytes_per_run = 200e6;

void call_on_threads(int workers, const std::function<void()>& work) {
  if (workers == 1) return work();
  // Under OMP_PROC_BIND, OpenMP puts every thread that it did not start on the first core.
  if (omp_get_proc_bind() != omp_proc_bind_false) {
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
  return {workers, std::max(1, threads / workers)};
}

void WorkerPool::deal(std::size_t first, std::size_t end, const OpenDevice& open_device,
                      const std::function<bool(std::size_t, Device&)>& work) const {
  std::atomic<std::size_t> next = first;
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_at = end;
  const auto take_work = [&] {
    std::size_t index = first;
    try {
      const std::unique_ptr<Device> device = open_device({.threads = threads_each, .sharers = workers});
      while ((index = next++) < end && work(index, *device)) {
      }
    } catch (...) {
      const std::scoped_lock guard(mutex);
      if (index <= failed_at) {
        failed_at = index;
        failure = std::current_exception();
      }
    }
    next = end;
  };
  call_on_threads(workers, take_work);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stencilsim::sweep
