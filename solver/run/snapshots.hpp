// The `snapshots` key.
#pragma once

#include <optional>
#include <vector>

#include "solver/run/model.hpp"

namespace stencilsim {

struct SnapshotPlan {
  Schedule schedule;
  Window window;
  /// Indices into OutputSpec::fields.
  std::vector<int> fields;
  FrameFormat format;
};

/// A list of a model's fields.
schema::Type field_list(const std::vector<std::string>& fields);
/// The places of the listed fields among `available`. The default is the first.
std::vector<int> read_fields(Value& record, const std::vector<Quantity>& available);

/// The points of the main field between a record's `min` and `max`, and their format without any fields.
std::pair<Window, FrameFormat> read_window(const Value& record, const OutputSpec& spec, int stride);

schema::Key snapshots_key(const schema::Type& fields);

std::optional<SnapshotPlan> read_snapshots(Value& snapshots, const OutputSpec& spec,
                                           Diagnostics& diagnostics);

}  // namespace stencilsim
