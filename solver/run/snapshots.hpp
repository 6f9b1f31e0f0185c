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
/// The index in OutputSpec::fields of the field that a value names, or those of a family's members.
std::vector<int> fields_named(const Value& name, const OutputSpec& spec);
/// Reads a record's `fields` as such indices. The default is the usual fields.
std::vector<int> read_fields(Value& record, const OutputSpec& spec);

/// Reads the window between a record's `min` and `max`. The format that it returns has no fields yet.
std::pair<Window, FrameFormat> read_window(const Value& record, const OutputSpec& spec, int stride);

/// `usual` says which fields a frame holds by default.
schema::Key snapshots_key(const schema::Type& fields, const std::string& usual = "the main field");

std::optional<SnapshotPlan> read_snapshots(Value& snapshots, const OutputSpec& spec,
                                           Diagnostics& diagnostics);

}  // namespace stencilsim
