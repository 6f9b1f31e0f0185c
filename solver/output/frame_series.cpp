#include "solver/output/frame_series.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/output/xdmf.hpp"

namespace stencilsim {

FrameSeries::FrameSeries(Folder& folder, FrameFormat format, const Quantity& setup,
                         std::vector<double> kept_times)
    : folder_(folder),
      format_(std::move(format)),
      setup_format_(format_.holding(setup, Precision::float32)),
      times_(std::move(kept_times)) {
  // The user may have deleted some frames, to make room on a full disk.
  for (std::size_t i = 0; i < times_.size(); ++i) {
    if (!folder.has(file_names::frame(i))) times_[i] = NAN;
  }
  if (times_.empty()) folder.remove(file_names::index);
  write_index();
  std::size_t end = times_.size();
  while (folder.has(file_names::frame(end))) ++end;
  // Remove the last frame first, so that a kill leaves no gap.
  while (end > times_.size()) folder.remove(file_names::frame(--end));
}

void FrameSeries::write_setup(const NextPlane& values) {
  write_frame_file(folder_.claim(file_names::setup), setup_format_, 0, values);
}

void FrameSeries::add(double time, const NextPlane& values) {
  write_frame_file(folder_.claim(file_names::frame(times_.size())), format_, time, values);
  times_.push_back(time);
}

void FrameSeries::write_index() {
  using std::chrono::steady_clock;
  if (indexed_ == times_.size()) return;
  const steady_clock::time_point start = steady_clock::now();
  write_xdmf_index(folder_.claim(file_names::index), format_, setup_format_, times_);
  indexed_ = times_.size();
  // The index of very many frames must not take over the writer.
  index_due_ =
      start + std::max<steady_clock::duration>(std::chrono::seconds(1), 10 * (steady_clock::now() - start));
}

void FrameSeries::write_index_if_due() {
  if (std::chrono::steady_clock::now() >= index_due_) write_index();
}

}  // namespace stencilsim
