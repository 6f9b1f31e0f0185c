#include "solver/fdtd/stepping/signal_queue.hpp"

#include <string>

namespace stencilsim::fdtd {

SignalQueue::SignalQueue(const std::vector<Source>& sources, int rows) : sources_(sources), rows_(rows) {
  for (const Source& source : sources) {
    width_ += source.signal_count;
    memories_.push_back(source.memory);
  }
  ring_.resize(rows * width_);
}

void SignalQueue::tabulate_until(std::int64_t step) {
  while (last_tabulated_ < step) {
    ++last_tabulated_;
    std::span<double> row = std::span(ring_).subspan(last_tabulated_ % rows_ * width_, width_);
    std::ranges::fill(row, 0);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      sources_[i].signals(last_tabulated_, memories_[i], row.first(sources_[i].signal_count));
      row = row.subspan(sources_[i].signal_count);
    }
  }
}

void SignalQueue::for_rows(std::int64_t after, std::int64_t last, const Visit& visit) const {
  for_stretches_of_ring(rows_, after + 1, static_cast<int>(last - after), [&](int row, int done, int count) {
    visit(after + 1 + done, std::span(ring_).subspan(row * width_, count * width_));
  });
}

void SignalQueue::serialize(const Archive& archive, std::int64_t step) {
  std::vector<double> ahead;
  if (!archive.is_loading()) {
    for_rows(step, last_tabulated_, [&](std::int64_t /*first_step*/, std::span<const double> rows) {
      ahead.insert(ahead.end(), rows.begin(), rows.end());
    });
  }
  archive.serialize("last_tabulated", last_tabulated_);
  archive.serialize("signals_ahead", ahead);
  for (std::size_t i = 0; i < memories_.size(); ++i) {
    if (!memories_[i].empty()) archive.serialize(std::to_string(i), std::span(memories_[i]));
  }
  if (!archive.is_loading() || ahead.empty()) return;
  // A run on another device may have been further ahead.
  const auto steps = static_cast<int>(ahead.size() / width_);
  rows_ = std::max(rows_, steps);
  ring_.resize(rows_ * width_);
  for_stretches_of_ring(rows_, step + 1, steps, [&](int row, int done, int count) {
    std::copy_n(&ahead[done * width_], count * width_, &ring_[row * width_]);
  });
}

}  // namespace stencilsim::fdtd
