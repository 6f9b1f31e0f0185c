#include "solver/output/checksum.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace stencilsim {

void Checksum::add(std::string_view more) {
  auto value = static_cast<std::uint64_t>(sum);
  for (const char byte : more) value = (value ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  sum = static_cast<std::int64_t>(value);
  bytes += std::ssize(more);
}

Checksum Checksum::of(const std::filesystem::path& path, std::int64_t most_bytes) {
  Checksum found;
  // A pipe cannot be read a second time.
  if (std::error_code ignored; !is_regular_file(path, ignored)) return found;
  std::string portion(1 << 16, '\0');
  for (std::ifstream file(path, std::ios::binary); file && found.bytes < most_bytes;) {
    file.read(portion.data(), std::min<std::int64_t>(std::ssize(portion), most_bytes - found.bytes));
    found.add(std::string_view(portion).substr(0, file.gcount()));
  }
  return found;
}

}  // namespace stencilsim
