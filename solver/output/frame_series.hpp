#pragma once

#include <chrono>
#include <vector>

#include "solver/output/folder.hpp"
#include "solver/output/frame_file.hpp"

namespace stencilsim {

/// The files of a run's snapshots: setup.h5, the frames, and the index that names them.
class FrameSeries {
 public:
  /// Continues after the frames at `kept_times`, and removes any later ones.
  FrameSeries(Folder& folder, FrameFormat format, const Quantity& setup, std::vector<double> kept_times);

  [[nodiscard]] const std::vector<double>& times() const { return times_; }

  void write_setup(const NextPlane& values);
  void add(double time, const NextPlane& values);

  /// Does nothing if the index is current.
  void write_index();
  /// Like write_index(), but at most about once a second.
  void write_index_if_due();

 private:
  Folder& folder_;
  FrameFormat format_;
  FrameFormat setup_format_;
  std::vector<double> times_;
  std::size_t indexed_ = 0;
  std::chrono::steady_clock::time_point index_due_;
};

}  // namespace stencilsim
