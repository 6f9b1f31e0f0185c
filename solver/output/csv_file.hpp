#pragma once

#include <span>

#include "solver/output/files.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {

/// A table that grows by whole rows, with the fewest digits that read back as the same number.
class CsvFile {
 public:
  CsvFile(const std::filesystem::path& path, const TableFormat& format);

  /// Row after row.
  void append(std::span<const double> values);

 private:
  File file_;
  std::size_t columns_;
};

}  // namespace stencilsim
