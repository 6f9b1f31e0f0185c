#pragma once

#include <string>

#include "solver/output/archive.hpp"
#include "solver/run/case.hpp"

namespace stencilsim {

/// A case as a run's folder and its checkpoint hold it.
struct StoredCase {
  std::string yaml;
  /// A line for each file that it names: the key, and the checksum of what the file held.
  std::string files;

  static StoredCase of(const Value& values);

  void keep(const Archive& archive) {
    archive.keep("case", yaml);
    archive.keep("case_files", files);
  }
};

/// Throws InputError, naming the key, if `now` is more than `before` with another end or other schedules.
/// Returns whether the end is the same. Without checksums in `before`, the files are taken to be unchanged.
bool check_same_physics(const StoredCase& before, const StoredCase& now, const schema::Type& keys);

}  // namespace stencilsim
