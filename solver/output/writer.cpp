#include "solver/output/writer.hpp"

#include <chrono>
#include <utility>

namespace stencilsim {
namespace {

constexpr std::size_t queue_length = 64;
constexpr std::chrono::milliseconds idle_interval{250};

}  // namespace

Writer::Writer(Job housekeeping) : housekeeping_(std::move(housekeeping)), thread_([this] { work(); }) {}

Writer::~Writer() {
  {
    const std::scoped_lock guard(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

Writer::Ticket Writer::post(Job job) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || queue_.size() < queue_length; });
  if (failure_) std::rethrow_exception(failure_);
  queue_.push_back(std::move(job));
  changed_.notify_all();
  return ++posted_;
}

void Writer::wait_for(Ticket ticket) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || finished_ >= ticket; });
  if (failure_) std::rethrow_exception(failure_);
}

void Writer::work() {
  std::unique_lock lock(mutex_);
  while (!failure_ && !(stopping_ && queue_.empty())) {
    changed_.wait_for(lock, idle_interval, [&] { return stopping_ || !queue_.empty(); });
    Job job;
    if (!queue_.empty()) {
      job = std::move(queue_.front());
      queue_.pop_front();
    }
    lock.unlock();
    std::exception_ptr failure;
    try {
      if (job) job();
      housekeeping_();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    if (job) ++finished_;
    changed_.notify_all();
  }
}

}  // namespace stencilsim
