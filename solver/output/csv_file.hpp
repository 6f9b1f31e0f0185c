#pragma once

#include <span>

#include "solver/output/checksum.hpp"
#include "solver/output/folder.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {

/// A table that grows by whole rows, with the fewest digits that read back as the same number. Its file is
/// open only while it is written, since there may be more tables than a process has descriptors.
class CsvFile {
 public:
  /// Appends to the part of the file that `kept` describes, and drops the rest.
  CsvFile(Folder& folder, const TableFormat& format, Checksum kept = {});

  /// Takes whole rows. A few may stay in a buffer until the next write().
  void append(std::span<const double> values);
  void write();
  /// Waits for the disk, and describes the file so far.
  Checksum sync();
  /// Writes the last rows, and enters the whole file in the folder's list.
  void close();

 private:
  [[nodiscard]] File reopen() const;

  Folder& folder_;
  std::string name_;
  std::size_t columns_;
  Checksum written_;
  std::string waiting_;
  bool has_rows_ = false;
};

}  // namespace stencilsim
