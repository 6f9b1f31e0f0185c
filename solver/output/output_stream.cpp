#include "solver/output/output_stream.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "kernels/core/host_limits.hpp"

namespace stencilsim {
namespace {

std::optional<FrameSeries> series_of(Folder& folder, const std::optional<FrameOutput>& frames,
                                     const OutputPosition& start) {
  if (!frames) return std::nullopt;
  return FrameSeries(folder, frames->format, frames->setup, start.frame_times);
}

}  // namespace

FrameRing make_frame_ring(Device& device, const FrameFormat& format, std::int64_t frames) {
  constexpr std::int64_t usual_size = 3;
  const auto bytes = static_cast<double>(format.frame_bytes());
  device.require_memory("a snapshot of this grid", bytes, device.kind() == DeviceKind::cuda ? bytes : 0);
  FrameRing ring;
  ring.push_back(device.make_transfer(format.frame_bytes()));
  while (std::ssize(ring) < std::min(usual_size, frames) &&
         2 * bytes < std::min(device.free_bytes(), free_host_bytes())) {
    ring.push_back(device.make_transfer(format.frame_bytes()));
  }
  return ring;
}

OutputStream::OutputStream(Folder& folder, const std::vector<TableFormat>& tables,
                           std::optional<FrameOutput> frames, const OutputPosition& start)
    : folder_(folder), series_(series_of(folder, frames, start)), writer_([this] {
        if (series_) series_->write_index_if_due();
      }) {
  for (const TableFormat& table : tables) {
    const Checksum kept = start.tables.empty() ? Checksum{} : start.tables.at(tables_.size());
    std::optional<CsvFile>& file = tables_.emplace_back();
    if (!table.columns.empty()) file.emplace(folder.claim(table.file()), table, kept);
  }
  if (!frames) return;
  ring_ = std::move(frames->ring);
  tickets_.resize(ring_.size());
  writer_.post([this, values = std::move(frames->setup_values)] { series_.value().write_setup(values); });
}

void OutputStream::add_rows(std::size_t table, std::vector<double> values) {
  writer_.post([this, table, rows = std::move(values)] { tables_.at(table).value().append(rows); });
}

void OutputStream::add_file(WholeFile file) {
  writer_.post([this, whole = std::move(file)] { whole.write(folder_.claim(whole.name)); });
}

void OutputStream::add_frame(double time, const std::function<void(std::byte*)>& pack) {
  const std::size_t slot = std::exchange(next_slot_, (next_slot_ + 1) % ring_.size());
  Transfer& transfer = *ring_[slot];
  writer_.wait_for(tickets_[slot]);
  pack(transfer.device_data());
  transfer.start();
  tickets_[slot] = writer_.post([this, time, &transfer] { series_.value().add(time, transfer.wait()); });
}

void OutputStream::flush() {
  writer_.wait_for(writer_.post([this] {
    if (series_) series_->write_index();
  }));
}

OutputPosition OutputStream::sync() {
  OutputPosition position;
  writer_.wait_for(writer_.post([&] {
    for (std::optional<CsvFile>& table : tables_)
      position.tables.push_back(table ? table->sync() : Checksum{});
    if (series_) {
      position.frame_times = series_->times();
      File(folder_.path() / file_names::frames, O_RDONLY).sync();
    }
    File(folder_.path(), O_RDONLY).sync();
  }));
  return position;
}

}  // namespace stencilsim
