#include "solver/geometry/gds/writer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "solver/geometry/gds/records.hpp"

namespace stencilsim::gds {
namespace {

class RecordWriter {
 public:
  void add(Code code) { begin(code, Data::none, 0); }
  void add_text(Code code, std::string text) {
    text.resize(text.size() + text.size() % 2);
    begin(code, Data::text, text.size());
    bytes += text;
  }
  void add_shorts(Code code, const std::vector<std::int64_t>& values) { add(code, Data::shorts, 2, values); }
  void add_longs(Code code, const std::vector<std::int64_t>& values) { add(code, Data::longs, 4, values); }
  /// A positive real is a power of 16, plus 64, and a fraction of 56 bits.
  void add_reals(Code code, const std::vector<double>& values) {
    begin(code, Data::reals, 8 * values.size());
    for (const double value : values) {
      const int power = static_cast<int>(std::floor(std::ilogb(value) / 4.0)) + 1;
      append(64 + power, 1);
      append(std::llround(std::ldexp(value, 56 - 4 * power)), 7);
    }
  }

  std::string bytes;

 private:
  enum class Data : std::uint8_t { none = 0, shorts = 2, longs = 3, reals = 5, text = 6 };

  void append(std::int64_t value, int size) {
    for (int byte = size - 1; byte >= 0; --byte) bytes += static_cast<char>(value >> (8 * byte));
  }
  void begin(Code code, Data data, std::size_t size) {
    append(static_cast<std::int64_t>(size) + 4, 2);
    bytes += {static_cast<char>(code), static_cast<char>(data)};
  }
  void add(Code code, Data data, int size, const std::vector<std::int64_t>& values) {
    begin(code, data, size * values.size());
    for (const std::int64_t value : values) append(value, size);
  }
};

/// The database unit in µm: the usual 1 nm, or the nearest power of ten in which all coordinates fit 32 bits
/// and are whole, or as nearly so as that allows.
double database_unit(const std::vector<Rectangle>& rectangles, double micrometres) {
  std::vector<double> all{0};
  for (const auto& [low, high] : rectangles) {
    for (const double value : {low[0], low[1], high[0], high[1]})
      all.push_back(std::abs(value) * micrometres);
  }
  const auto fits = [largest = std::ranges::max(all)](int power) {
    return largest < 2e9 * std::pow(10.0, power);
  };
  const auto is_whole = [&](int power) {
    return std::ranges::all_of(
        all, [&](double value) { return std::abs(std::remainder(value / std::pow(10.0, power), 1)) < 1e-3; });
  };
  int power = -3;
  while (!fits(power)) ++power;
  while (power > -6 && !is_whole(power) && fits(power - 1)) --power;
  return std::pow(10.0, power);
}

}  // namespace

std::string layout_of(const std::vector<Rectangle>& rectangles, LayoutUnit unit, const std::string& library) {
  constexpr int stream_version = 600;
  // A fixed date gives equal designs equal files.
  const std::vector<std::int64_t> dates{1970, 1, 1, 0, 0, 0, 1970, 1, 1, 0, 0, 0};
  const double micrometres = unit == LayoutUnit::metre ? 1e6 : 1;
  const double database = database_unit(rectangles, micrometres);
  const auto whole = [&](double value) -> std::int64_t {
    return std::llround(value * micrometres / database);
  };
  RecordWriter writer;
  writer.add_shorts(Code::header, {stream_version});
  writer.add_shorts(Code::bgnlib, dates);
  writer.add_text(Code::libname, library);
  writer.add_reals(Code::units, {database, database * 1e-6});
  writer.add_shorts(Code::bgnstr, dates);
  writer.add_text(Code::strname, "DESIGN");
  for (const auto& [low, high] : rectangles) {
    const auto [left, bottom, right, top] =
        std::array{whole(low[0]), whole(low[1]), whole(high[0]), whole(high[1])};
    writer.add(Code::boundary);
    writer.add_shorts(Code::layer, {1});
    writer.add_shorts(Code::datatype, {0});
    writer.add_longs(Code::xy, {left, bottom, right, bottom, right, top, left, top, left, bottom});
    writer.add(Code::endel);
  }
  writer.add(Code::endstr);
  writer.add(Code::endlib);
  return writer.bytes;
}

}  // namespace stencilsim::gds
