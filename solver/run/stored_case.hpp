#pragma once

#include <optional>
#include <set>
#include <string>

#include "solver/output/archive.hpp"
#include "solver/output/file_list.hpp"
#include "solver/output/files.hpp"
#include "solver/run/case.hpp"

namespace stencilsim {

/// A case as a run's folder and its checkpoint hold it.
struct StoredCase {
  std::string yaml;
  /// A line for each file that the case names: the key, and the checksum of what the file held.
  std::string files;

  static StoredCase of(const Value& values);
  /// The case of the last run in a folder. Empty if its file has been changed or removed.
  static std::optional<StoredCase> in(const FileList& folder);

  /// The text of case.yaml, with the checksums as comments.
  [[nodiscard]] std::string to_text() const;

  void serialize(const Archive& archive) {
    archive.serialize("case", yaml);
    archive.serialize("case_files", files);
  }
};

/// The files on the disk that a case names.
std::set<FileId> inputs_of(const Value& values);

/// What two cases may differ in.
enum class Leeway : std::uint8_t { only_in_storage, end_and_schedules };

/// Describes the first difference between two cases that the leeway does not allow.
std::optional<std::string> find_change(const StoredCase& before, const StoredCase& now,
                                       const schema::Type& keys, Leeway leeway);

/// Throws InputError, naming the key, if `now` is more than `before` with another end or other schedules.
/// Returns whether the end is the same. Without checksums in `before`, the files are taken to be unchanged.
bool check_same_physics(const StoredCase& before, const StoredCase& now, const schema::Type& keys);

}  // namespace stencilsim
