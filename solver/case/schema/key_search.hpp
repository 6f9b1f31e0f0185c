// Finding keys in the key table.
#pragma once

#include <string>
#include <vector>

#include "solver/case/schema/schema.hpp"

namespace stencilsim::schema {

/// The record or tagged type that holds a type's keys, behind any lists, names and alternatives; or null.
const Type* holder_of_keys(const Type& type);

struct FoundKey {
  /// The dotted path, including the variants on the way, such as fdtd.sources.point.waveform.
  std::string path;
  Key key;
  /// If `key` is a variant, the name of the key that selects it, such as `type`.
  std::string tag = {};
};

/// All keys that a dotted path may mean. The path may leave out variants, and may hold the indices and
/// material names of an override. Throws InputError with a suggestion.
std::vector<FoundKey> find_keys(const Type& table, const std::string& path);

}  // namespace stencilsim::schema
