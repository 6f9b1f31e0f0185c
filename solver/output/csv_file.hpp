#pragma once

#include <span>

#include "solver/output/checksum.hpp"
#include "solver/output/files.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {

/// A table that grows by whole rows, with the fewest digits that read back as the same number.
class CsvFile {
 public:
  /// It goes on after the part of the file that `kept` describes.
  CsvFile(const std::filesystem::path& path, const TableFormat& format, Checksum kept = {});

  /// Row after row.
  void append(std::span<const double> values);
  /// Waits for the disk, and describes the file so far.
  Checksum sync();

 private:
  void write(std::string_view text);

  File file_;
  std::size_t columns_;
  Checksum written_;
};

}  // namespace stencilsim
