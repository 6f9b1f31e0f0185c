#include "solver/output/csv_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <string>
#include <utility>

namespace stencilsim {

CsvFile::CsvFile(Folder& folder, const TableFormat& format, Checksum kept)
    : folder_(folder), name_(format.file()), columns_(format.columns.size()), written_(kept) {
  const std::string header = fmt::format("{}\n", fmt::join(format.columns, ","));
  has_rows_ = kept.bytes > std::ssize(header);
  File file = folder.claim_growing(name_, kept);
  if (kept.bytes > 0) return;
  file.append(header);
  written_.add(header);
  folder.enter_start(name_, written_);
}

void CsvFile::append(std::span<const double> values) {
  constexpr std::size_t most_waiting = 1 << 15;
  std::array<char, 32> digits{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    // Adding 0 drops the sign of a zero, which depends on the tiling.
    waiting_.append(digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), values[i] + 0.0).ptr);
    waiting_ += (i + 1) % columns_ == 0 ? '\n' : ',';
  }
  if (waiting_.size() >= most_waiting) write();
}

void CsvFile::write() {
  if (waiting_.empty()) return;
  reopen().append(waiting_);
  written_.add(std::exchange(waiting_, ""));
  // List the first rows too, since a table of the user's may well have the same header.
  if (!std::exchange(has_rows_, true)) folder_.enter_start(name_, written_);
}

Checksum CsvFile::sync() {
  write();
  reopen().sync();
  return written_;
}

void CsvFile::close() {
  write();
  folder_.enter(name_, {written_});
}

File CsvFile::reopen() const {
  File file = folder_.open(name_, O_WRONLY | O_APPEND);
  if (file.size() != written_.bytes)
    throw OutputError(fmt::format("cannot write {}: it has been changed during the run",
                                  (folder_.path() / name_).string()));
  return file;
}

}  // namespace stencilsim
