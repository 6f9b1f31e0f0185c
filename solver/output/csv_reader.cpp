#include "solver/output/csv_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "solver/output/formats.hpp"

namespace stencilsim {
namespace {

/// Takes the first cell, and the comma after it, off a line.
void take_cell(std::string_view& line, std::string& cell) {
  cell.clear();
  for (bool is_doubled = false; line.starts_with('"'); is_doubled = true) {
    const std::size_t end = line.find('"', 1);
    if (end == std::string_view::npos) break;
    if (is_doubled) cell += '"';
    cell += line.substr(1, end - 1);
    line.remove_prefix(end + 1);
  }
  const std::size_t end = std::min(line.find(','), line.size());
  cell += line.substr(0, end);
  line.remove_prefix(std::min(end + 1, line.size()));
}

}  // namespace

CsvReader::CsvReader(const std::filesystem::path& path) : file_(path) {
  if (!file_) throw OutputError("cannot read " + path.string());
  if (read_cells()) header_ = cells_;
}

bool CsvReader::next() {
  while (read_cells()) {
    if (cells_.size() == header_.size()) return true;
  }
  return false;
}

double CsvReader::number(std::size_t column) const {
  const std::string& cell = cells_[column];
  const char* end = cell.data() + cell.size();
  double value = NAN;
  return std::from_chars(cell.data(), end, value).ptr == end ? value : NAN;
}

bool CsvReader::read_cells() {
  if (!getline(file_, line_)) return false;
  // A quoted cell may hold line ends.
  for (std::string more; line_.find('"') != std::string::npos && std::ranges::count(line_, '"') % 2 == 1 &&
                         getline(file_, more);) {
    line_ += '\n' + more;
  }
  line_ += ',';
  std::size_t count = 0;
  for (std::string_view rest = line_; !rest.empty(); ++count) {
    if (count == cells_.size()) cells_.emplace_back();
    take_cell(rest, cells_[count]);
  }
  cells_.resize(count);
  return true;
}

}  // namespace stencilsim
