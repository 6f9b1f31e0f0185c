#include "solver/run/memory_sink.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "solver/run/sketches.hpp"

namespace stencilsim {
namespace {

FieldStack empty_stack(const FrameFormat& format, Quantity axis) {
  return {format, std::move(axis), {}, std::vector<std::vector<std::byte>>(format.fields.size())};
}

}  // namespace

std::vector<double> FieldStack::values(const std::string& field) const {
  const auto found = std::ranges::find(format.fields, field, &Quantity::name);
  if (found == format.fields.end()) throw std::out_of_range(fmt::format("there is no field '{}'", field));
  const Extent all_planes{format.x.count, format.rows() * static_cast<int>(planes.size())};
  return unpack(fields[found - format.fields.begin()], format.precision, all_planes.width,
                {.points = all_planes});
}

void MemorySink::begin(const Summary& summary, const std::vector<TableFormat>& tables,
                       std::optional<FrameOutput> frames) {
  results_ = {.summary = summary};
  table_names_.clear();
  for (const TableFormat& table : tables) {
    table_names_.push_back(table.name);
    if (!table.columns.empty()) results_.tables.emplace(table.name, MemoryTable(table.columns));
  }
  if (!frames) return;
  const Quantity time{"time", frames->format.time_unit};
  results_.frames = empty_stack(frames->format, time);
  results_.setup = empty_stack(frames->format.holding(frames->setup, Precision::float32), time);
  append(*results_.setup, 0, as_bytes(std::span(frames->setup_values)));
  frame_transfer_ = std::move(frames->ring.front());
}

void MemorySink::add_rows(std::size_t table, std::vector<double> values) {
  if (team_.leads()) results_.tables.at(table_names_.at(table)).append(values);
}

void MemorySink::add_frame(double time, const PackFrame& pack) {
  pack(frame_transfer_->device_data());
  frame_transfer_->start();
  append(results_.frames.value(), time, frame_transfer_->wait());
}

void MemorySink::add_planes(const PlanesFile& planes) {
  FieldStack stack = empty_stack(planes.format, planes.axis);
  for (std::size_t i = 0; i < planes.planes.size(); ++i) append(stack, planes.planes[i], planes.own_rows(i));
  results_.maps.emplace(planes.name.substr(0, planes.name.rfind('.')), std::move(stack));
}

void MemorySink::end(const Summary& summary) {
  frame_transfer_.reset();
  results_.summary = summary;
}

void MemorySink::append(FieldStack& stack, double plane, std::span<const std::byte> own_rows) {
  const std::size_t field_bytes = own_rows.size() / stack.fields.size();
  for (std::vector<std::byte>& field : stack.fields) {
    team_.gather(own_rows.first(field_bytes), [&](std::span<const std::byte> rows) {
      field.insert(field.end(), rows.begin(), rows.end());
    });
    own_rows = own_rows.subspan(field_bytes);
  }
  if (team_.leads()) stack.planes.push_back(plane);
}

}  // namespace stencilsim
