#include "solver/output/frame_series.hpp"

#include <algorithm>
#include <utility>

#include "solver/output/frame_file.hpp"
#include "solver/output/xdmf.hpp"

namespace stencilsim {

using Clock = std::chrono::steady_clock;

FrameSeries::FrameSeries(Folder& folder, FrameFormat format, const Quantity& setup)
    : folder_(folder),
      format_(std::move(format)),
      setup_format_(format_.holding(setup, Precision::float32)),
      index_path_(folder.claim(file_names::index)) {}

void FrameSeries::write_setup(std::span<const float> values) {
  write_frame_file(folder_.claim(file_names::setup), setup_format_, 0, as_bytes(values));
}

void FrameSeries::add(double time, std::span<const std::byte> values) {
  write_frame_file(folder_.claim(file_names::frame(times_.size())), format_, time, values);
  times_.push_back(time);
}

void FrameSeries::write_index() {
  if (indexed_ == times_.size()) return;
  const Clock::time_point start = Clock::now();
  write_whole_text(index_path_, xdmf_index(format_, setup_format_, times_));
  indexed_ = times_.size();
  // The index of very many frames must not take over the writer.
  index_due_ = start + std::max<Clock::duration>(std::chrono::seconds(1), 10 * (Clock::now() - start));
}

void FrameSeries::write_index_if_due() {
  if (Clock::now() >= index_due_) write_index();
}

}  // namespace stencilsim
