// Takes rows and frames from the time loop and writes them on another thread. When the disk falls behind,
// the loop waits: nothing is dropped, and memory does not grow.
//
// All ranks make the same calls, and the leader writes. It takes the others' rows of a frame one rank at a
// time.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "solver/output/csv_file.hpp"
#include "solver/output/frame_output.hpp"
#include "solver/output/frame_series.hpp"
#include "solver/output/writer.hpp"

namespace stencilsim {

/// How far a run's files have come.
struct OutputPosition {
  std::vector<Checksum> tables;
  std::vector<double> frame_times;
};

class OutputStream {
 public:
  /// Only the leader has a folder. What the files hold beyond `start` is dropped.
  OutputStream(Team& team, Folder* folder, const std::vector<TableFormat>& tables,
               std::optional<FrameOutput> frames, const OutputPosition& start = {});

  void add_rows(std::size_t table, std::vector<double> values);
  void add_file(WholeFile file);
  /// Writes the file before it returns, while the writer goes on with its own jobs.
  void add_planes(const PlanesFile& file);
  void add_frame(double time, const PackFrame& pack);
  /// Throws if the writer has failed.
  void check() { writer_.wait_for(0); }
  /// Call it after the last rows. Waits until everything is in its file, and the index is complete.
  void flush();
  /// Waits until the rows and frames would outlast a loss of power.
  OutputPosition sync();
  /// The time of each frame, also from before a resumption. Call it after flush(). Empty on all ranks but the
  /// leader.
  [[nodiscard]] std::span<const double> frame_times() const {
    return series_ ? series_->times() : std::span<const double>{};
  }

 private:
  using OwnRows = std::function<std::span<const std::byte>(std::size_t plane)>;
  using WriteFile = std::function<void(const NextPlane&)>;
  /// Puts a file together from every rank's rows. own_rows() is called for each plane, and gives all its
  /// fields.
  void gather(std::size_t planes, std::size_t fields, const OwnRows& own_rows, const WriteFile& write);
  /// Has the writer gather a file of one plane.
  Writer::Ticket post_frame(std::size_t fields, OwnRows own_rows, WriteFile write);
  void write_rows_if_due();

  Team& team_;
  Folder* folder_;
  std::size_t frame_fields_ = 0;
  std::vector<std::optional<CsvFile>> tables_;
  std::chrono::steady_clock::time_point rows_due_;
  std::optional<FrameSeries> series_;
  /// The frames from before a resumption. A run that adds none has no series, but must hand them on.
  std::vector<double> earlier_frame_times_;
  FrameRing ring_;
  /// For each buffer of the ring, the job that last used it.
  std::vector<Writer::Ticket> tickets_;
  std::size_t next_slot_ = 0;
  /// Declared last, so that its thread ends before the members that its jobs use.
  Writer writer_;
};

}  // namespace stencilsim
