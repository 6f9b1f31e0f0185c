// Takes rows and frames from the time loop and writes them on another thread. When the disk falls behind,
// the loop waits: nothing is dropped, and memory does not grow.
//
// All ranks make the same calls, and the leader writes. It takes the others' rows of a frame one rank at a
// time.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/core/device.hpp"
#include "solver/output/csv_file.hpp"
#include "solver/output/frame_series.hpp"
#include "solver/output/writer.hpp"

namespace stencilsim {

using FrameRing = std::vector<std::unique_ptr<Transfer>>;

/// Three buffers, or fewer if there are fewer frames or memory is short. Throws if not even one fits.
FrameRing make_frame_ring(Device& device, std::size_t frame_bytes, std::int64_t frames);

/// Its ring and its values are those of this rank's rows.
struct FrameOutput {
  FrameFormat format;
  FrameRing ring;
  Quantity setup;
  std::vector<float> setup_values;
};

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
  void add_planes(PlanesFile file);
  /// `pack` has the device fill the buffer that it is given.
  void add_frame(double time, const std::function<void(std::byte*)>& pack);
  /// Throws if the writer has failed.
  void check() { writer_.wait_for(0); }
  /// After the last rows: waits until all is in its file, with the index complete.
  void flush();
  /// Waits until the rows and frames would outlast a loss of power.
  OutputPosition sync();

 private:
  using OwnRows = std::function<std::span<const std::byte>()>;
  /// Has the writer put a file together from every rank's rows of its planes.
  Writer::Ticket gather(std::size_t planes, OwnRows own_rows, std::function<void(const NextPlane&)> write);
  void write_rows_if_due();

  Team& team_;
  Folder* folder_;
  std::size_t frame_fields_ = 0;
  std::vector<std::optional<CsvFile>> tables_;
  std::chrono::steady_clock::time_point rows_due_;
  std::optional<FrameSeries> series_;
  FrameRing ring_;
  /// For each buffer of the ring, the job that last used it.
  std::vector<Writer::Ticket> tickets_;
  std::size_t next_slot_ = 0;
  /// Last, so that its thread ends before what its jobs use.
  Writer writer_;
};

}  // namespace stencilsim
