#include "solver/geometry/gds/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/text/words.hpp"
#include "solver/geometry/gds/records.hpp"

namespace stencilsim::gds {
namespace {

/// KLayout keeps its notes in a cell of this name, which places the others.
constexpr std::string_view notes_cell = "$$$CONTEXT_INFO$$$";

bool is_among(Code code, std::initializer_list<Code> codes) { return std::ranges::count(codes, code) > 0; }

bool begins_element(Code code) {
  return is_among(code,
                  {Code::boundary, Code::path, Code::sref, Code::aref, Code::text, Code::node, Code::box});
}

bool is_of_library(Code code) { return is_among(code, {Code::units, Code::bgnstr, Code::endlib}); }

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

struct Record {
  Code code;
  std::string_view body;
  std::size_t offset;

  [[noreturn]] void fail(std::string_view problem) const {
    throw LayoutError(fmt::format("it is damaged at byte {}: {}", offset, problem));
  }

  [[nodiscard]] std::uint64_t value(std::size_t index, std::size_t size) const {
    if ((index + 1) * size > body.size() || body.size() % size != 0) fail("a record has the wrong length");
    return big_endian(body.substr(index * size, size));
  }
  [[nodiscard]] int word(std::size_t index = 0) const { return static_cast<int>(value(index, 2)); }
  [[nodiscard]] double length(std::size_t index = 0) const {
    return static_cast<std::int32_t>(value(index, 4));
  }
  /// Decodes GDSII's 8-byte real: a sign, a power of 16 in excess of 64, and a fraction of 56 bits.
  [[nodiscard]] double real(std::size_t index = 0) const {
    const std::uint64_t bits = value(index, 8);
    const int power = static_cast<int>(bits >> 56 & 0x7F) - 64;
    const double size = std::ldexp(static_cast<double>(bits << 8 >> 8), 4 * power - 56);
    return bits >> 63 != 0 ? -size : size;
  }
  [[nodiscard]] std::string name() const { return std::string(body.substr(0, body.find('\0'))); }
};

class RecordStream {
 public:
  explicit RecordStream(std::string_view bytes) : bytes_(bytes) {
    if (bytes.starts_with("\x1F\x8B")) throw LayoutError("it is compressed; unpack it first");
    if (bytes.starts_with("%SEMI-OASIS")) throw LayoutError("it is OASIS; save it as GDSII");
    if (!bytes.starts_with(std::string_view("\0\6\0\2", 4))) throw LayoutError("it is not a GDSII file");
  }

  Record next() {
    constexpr std::size_t head = 4;
    const std::size_t left = bytes_.size() - offset_;
    const std::size_t size = big_endian(bytes_.substr(offset_, 2));
    if (left < head || size > left)
      throw LayoutError(
          fmt::format("it is cut short or damaged: it ends unfinished after {} bytes", bytes_.size()));
    Record record{static_cast<Code>(bytes_[offset_ + 2]), {}, offset_};
    if (size < head) record.fail("a record has the wrong length");
    if (record.code > Code::last) record.fail("a record is of no known type");
    record.body = bytes_.substr(offset_ + head, size - head);
    offset_ += size;
    return record;
  }

 private:
  std::string_view bytes_;
  std::size_t offset_ = 0;
};

/// The records of one element.
class Element {
 public:
  Element(const Record& first, RecordStream& stream) : first_(first) {
    for (Record record = stream.next(); record.code != Code::endel; record = stream.next()) {
      if (begins_element(record.code) || is_of_library(record.code) || record.code == Code::endstr)
        record.fail("an element has no end");
      records_.insert_or_assign(record.code, record);
      // A long outline may take several records.
      for (std::size_t i = 0; record.code == Code::xy && 4 * i < record.body.size(); i += 2)
        points_.push_back({record.length(i), record.length(i + 1)});
    }
  }

  void add_to(Cell& cell) const {
    if (is_among(first_.code, {Code::text, Code::node})) return;
    if (points_.empty()) first_.fail("an element has no points");
    if (is_among(first_.code, {Code::sref, Code::aref})) return cell.placements.push_back(placement());
    const Record* datatype = find(first_.code == Code::box ? Code::boxtype : Code::datatype);
    cell.figures.push_back({needed(Code::layer, "layer").word(), datatype != nullptr ? datatype->word() : 0,
                            points_, first_.code == Code::path ? std::optional(pen()) : std::nullopt});
  }

 private:
  [[nodiscard]] const Record* find(Code code) const {
    const auto found = records_.find(code);
    return found == records_.end() ? nullptr : &found->second;
  }
  [[nodiscard]] const Record& needed(Code code, std::string_view what) const {
    if (!records_.contains(code)) first_.fail(fmt::format("an element has no {}", what));
    return records_.at(code);
  }
  [[nodiscard]] double length(Code code) const {
    return records_.contains(code) ? records_.at(code).length() : 0;
  }

  [[nodiscard]] Pen pen() const {
    Pen pen{.width = length(Code::width), .extensions = {length(Code::bgnextn), length(Code::endextn)}};
    if (const Record* type = find(Code::pathtype)) {
      if (type->word() == 3 || type->word() > 4) type->fail("a path's ends are of no known type");
      pen.ends = static_cast<PathEnds>(type->word());
    }
    return pen;
  }

  [[nodiscard]] Placement placement() const {
    Placement placement{needed(Code::sname, "cell to place").name(), {.shift = points_.front()}};
    if (const Record* flags = find(Code::strans)) {
      placement.pose.is_mirrored = (flags->word() & 0x8000) != 0;
      placement.has_absolute_magnification = (flags->word() & 4) != 0;
      placement.has_absolute_angle = (flags->word() & 2) != 0;
    }
    if (const Record* angle = find(Code::angle)) placement.pose.degrees = angle->real();
    if (const Record* factor = find(Code::mag)) {
      if (factor->real() <= 0) factor->fail("a magnification is not positive");
      placement.pose.magnification = factor->real();
    }
    const bool is_array = first_.code == Code::aref;
    if (points_.size() != (is_array ? 3 : 1)) first_.fail("a placed cell has the wrong number of points");
    for (int i = 0; is_array && i < 2; ++i) {
      const double count = placement.array.count[i] = needed(Code::colrow, "columns and rows").word(i);
      if (count == 0) first_.fail("an array has no columns or no rows");
      for (int a = 0; a < 2; ++a) placement.array.steps[i][a] = (points_[1 + i][a] - points_[0][a]) / count;
    }
    return placement;
  }

  Record first_;
  std::map<Code, Record> records_;
  Corners points_;
};

void read_cell(RecordStream& stream, Library& library) {
  const Record title = stream.next();
  if (title.code != Code::strname) title.fail("a cell has no name");
  const auto [entry, is_new] = library.cells.try_emplace(title.name());
  if (!is_new) throw LayoutError(fmt::format("it has two cells named {}", in_quotes(title.name())));
  for (Record record = stream.next(); record.code != Code::endstr; record = stream.next()) {
    if (is_of_library(record.code)) record.fail("a cell has no end");
    if (is_among(record.code, {Code::xy, Code::endel})) record.fail("an element has no beginning");
    if (begins_element(record.code)) Element(record, stream).add_to(entry->second);
  }
}

}  // namespace

Library parse_library(std::string_view bytes) {
  RecordStream stream(bytes);
  Library library;
  for (Record record = stream.next(); record.code != Code::endlib; record = stream.next()) {
    if (begins_element(record.code)) record.fail("an element lies outside any cell");
    if (record.code == Code::bgnstr) read_cell(stream, library);
    if (record.code == Code::units) {
      library.in_user_units = record.real(0);
      library.in_metres = record.real(1);
    }
  }
  if (library.in_user_units <= 0 || library.in_metres <= 0)
    throw LayoutError("it is damaged: its units are missing or not positive");
  library.cells.erase(std::string(notes_cell));
  return library;
}

}  // namespace stencilsim::gds
