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

/// The type of a key that names one or several of a model's fields.
schema::Type field_list(const std::vector<std::string>& fields);
/// Reads a record's `fields` as indices into `available`. The default is the first field.
std::vector<int> read_fields(Value& record, const std::vector<Quantity>& available);

/// Reads the window between a record's `min` and `max`. The format that it returns has no fields yet.
std::pair<Window, FrameFormat> read_window(const Value& record, const OutputSpec& spec, int stride);

schema::Key snapshots_key(const schema::Type& fields);

std::optional<SnapshotPlan> read_snapshots(Value& snapshots, const OutputSpec& spec,
                                           Diagnostics& diagnostics);

}  // namespace stencilsim
