#include "solver/output/output_stream.hpp"

#include <algorithm>
#include <utility>

namespace stencilsim {
namespace {

std::vector<std::optional<CsvFile>> tables_of(Folder* folder, const std::vector<TableFormat>& formats,
                                              const OutputPosition& start) {
  std::vector<std::optional<CsvFile>> tables(formats.size());
  for (std::size_t i = 0; folder != nullptr && i < formats.size(); ++i) {
    if (!formats[i].columns.empty())
      tables[i].emplace(*folder, formats[i], start.tables.empty() ? Checksum{} : start.tables.at(i));
  }
  return tables;
}

std::optional<FrameSeries> series_of(Folder* folder, const std::optional<FrameOutput>& frames,
                                     const OutputPosition& start) {
  if (!frames || folder == nullptr) return std::nullopt;
  return FrameSeries(*folder, frames->format, frames->setup, start.frame_times);
}

}  // namespace

OutputStream::OutputStream(Team& team, Folder* folder, const std::vector<TableFormat>& tables,
                           std::optional<FrameOutput> frames, const OutputPosition& start)
    : team_(team),
      folder_(folder),
      tables_(tables_of(folder, tables, start)),
      series_(series_of(folder, frames, start)),
      earlier_frame_times_(start.frame_times),
      writer_([this] {
        write_rows_if_due();
        if (series_) series_->write_index_if_due();
      }) {
  if (!frames) return;
  frame_fields_ = frames->format.fields.size();
  ring_ = std::move(frames->ring);
  tickets_.resize(ring_.size());
  post_frame(
      1,
      [values = std::move(frames->setup_values)](std::size_t /*plane*/) {
        return as_bytes(std::span(values));
      },
      [this](const NextPlane& next) { series_.value().write_setup(next); });
}

void OutputStream::gather(std::size_t planes, std::size_t fields, const OwnRows& own_rows,
                          const WriteFile& write) {
  std::span<const std::byte> rows;
  std::size_t taken = 0;
  const NextPlane next_plane = [&](const auto& take) {
    if (taken % fields == 0) rows = own_rows(taken / fields);
    const std::size_t field_bytes = rows.size() / fields;
    team_.gather(rows.subspan(taken++ % fields * field_bytes, field_bytes), take);
  };
  if (team_.leads()) return write(next_plane);
  for (std::size_t i = 0; i < planes * fields; ++i) next_plane({});
}

Writer::Ticket OutputStream::post_frame(std::size_t fields, OwnRows own_rows, WriteFile write) {
  const Writer::Ticket ticket =
      writer_.post([this, fields, own = std::move(own_rows), write_file = std::move(write)] {
        gather(1, fields, own, write_file);
      });
  // Only one thread at a time may speak to the other ranks.
  if (team_.size() > 1) writer_.wait_for(ticket);
  return ticket;
}

void OutputStream::add_rows(std::size_t table, std::vector<double> values) {
  if (folder_ == nullptr) return;
  writer_.post([this, table, rows = std::move(values)] { tables_.at(table).value().append(rows); });
}

void OutputStream::write_rows_if_due() {
  using std::chrono::steady_clock;
  const steady_clock::time_point start = steady_clock::now();
  if (start < rows_due_) return;
  for (std::optional<CsvFile>& table : tables_) {
    if (table) table->write();
  }
  // Very many tables must not take over the writer.
  rows_due_ = start + std::max<steady_clock::duration>(std::chrono::milliseconds(100),
                                                       10 * (steady_clock::now() - start));
}

void OutputStream::add_file(WholeFile file) {
  if (folder_ == nullptr) return;
  writer_.post([this, whole = std::move(file)] { whole.write(folder_->claim(whole.name)); });
}

void OutputStream::add_planes(const PlanesFile& file) {
  gather(file.planes.size(), file.format.fields.size(), file.own_rows, [&](const NextPlane& next) {
    write_planes_file(folder_->claim(file.name), file.format, file.axis, file.planes, next);
  });
}

void OutputStream::add_frame(double time, const PackFrame& pack) {
  const std::size_t slot = std::exchange(next_slot_, (next_slot_ + 1) % ring_.size());
  Transfer& transfer = *ring_[slot];
  writer_.wait_for(tickets_[slot]);
  pack(transfer.device_data());
  transfer.start();
  tickets_[slot] = post_frame(
      frame_fields_, [&transfer](std::size_t /*plane*/) { return transfer.wait(); },
      [this, time](const NextPlane& next) { series_.value().add(time, next); });
}

void OutputStream::flush() {
  writer_.wait_for(writer_.post([this] {
    for (std::optional<CsvFile>& table : tables_) {
      if (table) table->close();
    }
    if (series_) series_->write_index();
  }));
}

OutputPosition OutputStream::sync() {
  OutputPosition position;
  if (folder_ == nullptr) return position;
  writer_.wait_for(writer_.post([&] {
    for (std::optional<CsvFile>& table : tables_)
      position.tables.push_back(table ? table->sync() : Checksum{});
    position.frame_times = series_ ? series_->times() : earlier_frame_times_;
    folder_->sync();
  }));
  return position;
}

}  // namespace stencilsim
