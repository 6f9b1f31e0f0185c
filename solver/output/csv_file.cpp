#include "solver/output/csv_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <string>

namespace stencilsim {

CsvFile::CsvFile(const std::filesystem::path& path, const TableFormat& format, Checksum kept)
    : file_(path, O_WRONLY | O_CREAT | O_APPEND), columns_(format.columns.size()), written_(kept) {
  file_.truncate(kept.bytes);
  if (kept.bytes == 0) write(fmt::format("{}\n", fmt::join(format.columns, ",")));
}

void CsvFile::append(std::span<const double> values) {
  std::string text;
  std::array<char, 32> digits{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    // Adding 0 drops the sign of a zero, which depends on the tiling.
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), values[i] + 0.0).ptr);
    text += (i + 1) % columns_ == 0 ? '\n' : ',';
  }
  write(text);
}

Checksum CsvFile::sync() {
  file_.sync();
  return written_;
}

void CsvFile::write(std::string_view text) {
  file_.append(text);
  written_.add(text);
}

}  // namespace stencilsim
