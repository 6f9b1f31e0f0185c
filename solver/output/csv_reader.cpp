#include "solver/output/csv_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "solver/output/formats.hpp"

namespace stencilsim {
namespace {

/// Takes the first cell, and the comma after it, off a line. Returns whether there was a comma.
bool take_cell(std::string_view& line, std::string& cell) {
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
  const bool has_comma = end < line.size();
  line.remove_prefix(has_comma ? end + 1 : end);
  return has_comma;
}

}  // namespace

void split_csv_line(std::string_view line, std::vector<std::string>& cells) {
  std::size_t count = 0;
  for (bool has_more = true; has_more; ++count) {
    if (count == cells.size()) cells.emplace_back();
    has_more = take_cell(line, cells[count]);
  }
  cells.resize(count);
}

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
  split_csv_line(line_, cells_);
  return true;
}

}  // namespace stencilsim
