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

Checksum Checksum::of_samples(const std::filesystem::path& path) {
  constexpr std::int64_t samples = 32;
  std::string sample(1 << 13, '\0');
  std::error_code failure;
  const auto bytes = static_cast<std::int64_t>(file_size(path, failure));
  if (failure || bytes <= samples * std::ssize(sample)) return of(path);
  Checksum found;
  std::ifstream file(path, std::ios::binary);
  for (std::int64_t i = 0; i < samples; ++i) {
    file.seekg((bytes - std::ssize(sample)) * i / (samples - 1)).read(sample.data(), std::ssize(sample));
    found.add(sample);
  }
  return {bytes, found.sum};
}

}  // namespace stencilsim
