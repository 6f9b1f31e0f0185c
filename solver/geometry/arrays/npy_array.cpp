// NumPy's format: a header that is a Python dictionary, and then the bare values.
#include "solver/geometry/arrays/npy_array.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <istream>
#include <string_view>

#include "solver/case/text/words.hpp"
#include "solver/geometry/arrays/array_axes.hpp"

namespace stencilsim {
namespace {

[[noreturn]] void damaged() { throw ArrayFileError("it is damaged or cut short"); }

std::string take(std::istream& in, std::size_t count) {
  std::string bytes(count, '\0');
  if (!in.read(bytes.data(), std::ssize(bytes))) damaged();
  return bytes;
}

std::uint64_t bits_of(std::string_view bytes, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

double from_float16(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  if (exponent == 31 && fraction > 0) return NAN;
  const double size = exponent == 31
                          ? HUGE_VAL
                          : std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >> 15 == 0 ? size : -size;
}

/// A dtype such as <f8.
class ValueType {
 public:
  explicit ValueType(std::string_view name) {
    constexpr std::array<std::string_view, 12> known{"b1", "i1", "i2", "i4", "i8", "u1",
                                                     "u2", "u4", "u8", "f2", "f4", "f8"};
    if (name.empty() || std::ranges::count(known, name.substr(1)) == 0) {
      throw ArrayFileError("its dtype " + in_quotes(name) +
                           " is not a bool, an integer or a float of up to 64 bits");
    }
    big_endian_ = name[0] == '>';
    kind_ = name[1];
    size_ = name[2] - '0';
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] double decode(std::string_view bytes) const {
    const std::uint64_t bits = bits_of(bytes, big_endian_);
    const std::size_t unused = 64 - 8 * size_;
    if (kind_ == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    if (kind_ != 'f') return static_cast<double>(bits);
    if (size_ == 2) return from_float16(bits);
    return size_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }

 private:
  bool big_endian_;
  char kind_;
  std::size_t size_;
};

std::string read_header(std::istream& in) {
  constexpr std::size_t longest = 1 << 20;
  const bool is_version_1 = take(in, 8)[6] == 1;
  const std::uint64_t length = bits_of(take(in, is_version_1 ? 2 : 4), false);
  if (length > longest) damaged();
  std::string header = take(in, length);
  std::erase(header, ' ');
  std::ranges::replace(header, '"', '\'');
  return header;
}

std::string_view between(std::string_view header, std::string_view before, std::string_view any_after) {
  const std::size_t at = header.find(before);
  if (at == std::string_view::npos) damaged();
  header.remove_prefix(at + before.size());
  return header.substr(0, header.find_first_of(any_after));
}

std::vector<std::uint64_t> read_shape(std::string_view header) {
  std::string_view tuple = between(header, "'shape':(", ")");
  std::vector<std::uint64_t> shape;
  while (!tuple.empty()) {
    if (std::from_chars(tuple.begin(), tuple.end(), shape.emplace_back()).ec != std::errc{}) damaged();
    tuple.remove_prefix(std::min(tuple.find(','), tuple.size() - 1) + 1);
  }
  return shape;
}

}  // namespace

std::vector<std::uint64_t> read_npy_shape(std::istream& in) { return read_shape(read_header(in)); }

Pixels read_npy_values(std::istream& in, double bytes, Rank rank) {
  const std::string header = read_header(in);
  if (between(header, "'descr':", ",").starts_with('['))
    throw ArrayFileError("it holds records, not numbers");
  const ValueType type(between(header, "'descr':'", "'"));
  const bool in_columns = between(header, "'fortran_order':", ",}") == "True";
  std::vector<std::uint64_t> shape = read_shape(header);
  if (shape.size() == 1) shape.insert(shape.begin(), 1);
  Pixels pixels = Pixels::for_shape(shape, bytes / static_cast<double>(type.size()), rank);
  const auto [width, height] = pixels.extent;
  const int length = in_columns ? height : width;
  for (int line = 0; line < (in_columns ? width : height); ++line) {
    const std::string data = take(in, length * type.size());
    for (int i = 0; i < length; ++i) {
      const int row_in_column = i % pixels.planes * (height / pixels.planes) + i / pixels.planes;
      (in_columns ? pixels(line, row_in_column) : pixels(i, line)) =
          type.decode({&data[i * type.size()], type.size()});
    }
  }
  return pixels;
}

Pixels read_npy(std::istream& in, double bytes, Rank rank) {
  const std::vector<std::uint64_t> shape = read_npy_shape(in);
  Pixels pixels = read_npy_values(in.seekg(0), bytes, rank);
  if (pixels.planes > 1) return pixels;
  return oriented(std::move(pixels), is_layer_of_volume(shape));
}

}  // namespace stencilsim
