#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace stencilsim {

/// A thread that runs jobs in order, behind a short queue. After a job has thrown, the rest are dropped and
/// every call throws that error.
class Writer {
 public:
  using Job = std::function<void()>;
  /// Counts jobs from 1.
  using Ticket = std::uint64_t;

  /// `housekeeping` runs after each job, and now and then while there is none.
  explicit Writer(Job housekeeping);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  /// Waits for the queued jobs.
  ~Writer();

  /// Blocks while the queue is full.
  Ticket post(Job job);
  void wait_for(Ticket ticket);

 private:
  void work();

  Job housekeeping_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> queue_;
  Ticket posted_ = 0;
  Ticket finished_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace stencilsim
