#include "solver/case/text/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>

#include "solver/case/text/diagnostics.hpp"

namespace stencilsim {
namespace {

std::string read_bytes(const std::filesystem::path& path, const Location& file, std::size_t most_mebibytes) {
  if (std::error_code ignored; is_directory(path, ignored))
    throw InputError(file, "this is a folder, not a file");
  std::ifstream in(path, std::ios::binary);
  if (!in) throw InputError(file, "cannot open the file: " + std::generic_category().message(errno));
  std::string bytes;
  // Read in pieces, since a pipe has no size.
  for (std::array<char, 1 << 16> piece{}; in;) {
    in.read(piece.data(), piece.size());
    bytes.append(piece.data(), in.gcount());
    if (bytes.size() > most_mebibytes << 20)
      throw InputError(file, "the file is larger than " + std::to_string(most_mebibytes) + " MiB");
  }
  if (in.bad()) throw InputError(file, "cannot read the file");
  return bytes;
}

/// Converts bytes to UTF-8. Empty if they are not valid in `encoding`.
std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

bool is_utf8(const std::string& text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; }) || to_utf8(text, "UTF-8");
}

std::string read_text_file(const std::filesystem::path& path, std::size_t most_mebibytes) {
  const Location file{std::make_shared<const std::string>(path.string())};
  std::string bytes = read_bytes(path, file, most_mebibytes);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    std::optional<std::string> converted = to_utf8(std::move(bytes), "UTF-16");
    if (!converted) throw InputError(file, "the file begins as UTF-16 but is not; save it as UTF-8");
    bytes = *std::move(converted);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.find('\0') != std::string::npos) {
    throw InputError(file, "this is not a text file in UTF-8, or in UTF-16 with a byte-order mark");
  }
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (bytes[i + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

}  // namespace stencilsim
