#include "solver/output/checksum.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <future>
#include <string>
#include <vector>

namespace stencilsim {
namespace {

constexpr std::size_t block_bytes = 1 << 18;

/// The round of xxHash64.
std::uint64_t mix(std::uint64_t sum, std::uint64_t word) {
  return std::rotl(sum + word * 0xc2b2ae3d27d4eb4f, 31) * 0x9e3779b185ebca87;
}

std::uint64_t hash_of_blocks(const std::filesystem::path& path, std::uintmax_t first, std::uintmax_t count) {
  // Four independent sums keep the multiplier busy.
  std::array<std::uint64_t, 4> sums{1, 2, 3, 4};
  std::vector<std::uint64_t> words(block_bytes / sizeof(std::uint64_t));
  std::ifstream file(path, std::ios::binary);
  for (file.seekg(static_cast<std::streamoff>(first * block_bytes)); file && count > 0; --count) {
    // A short last block is padded with what the buffer held before.
    file.read(reinterpret_cast<char*>(words.data()), block_bytes);
    for (std::size_t i = 0; i < words.size(); i += 4) {
      sums = {mix(sums[0], words[i]), mix(sums[1], words[i + 1]), mix(sums[2], words[i + 2]),
              mix(sums[3], words[i + 3])};
    }
  }
  return mix(mix(mix(sums[0], sums[1]), sums[2]), sums[3]);
}

}  // namespace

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
  std::string sample(sampled_bytes / samples, '\0');
  std::error_code failure;
  const auto bytes = static_cast<std::int64_t>(file_size(path, failure));
  if (failure || bytes <= sampled_bytes) return of(path);
  Checksum found;
  std::ifstream file(path, std::ios::binary);
  for (std::int64_t i = 0; i < samples; ++i) {
    file.seekg((bytes - std::ssize(sample)) * i / (samples - 1)).read(sample.data(), std::ssize(sample));
    found.add(sample);
  }
  return {bytes, found.sum};
}

std::uint64_t fast_hash_of(const std::filesystem::path& path) {
  // A large file is read by up to eight threads, since one is slower than a file system in memory.
  std::error_code ignored;
  const std::uintmax_t blocks = file_size(path, ignored) / block_bytes + 1;
  const std::uintmax_t per_part = std::max<std::uintmax_t>(16, (blocks + 7) / 8);
  std::vector<std::future<std::uint64_t>> others;
  for (std::uintmax_t first = per_part; first < blocks; first += per_part)
    others.push_back(std::async(hash_of_blocks, path, first, per_part));
  std::uint64_t hash = hash_of_blocks(path, 0, per_part);
  for (std::future<std::uint64_t>& part : others) hash = mix(hash, part.get());
  return hash;
}

}  // namespace stencilsim
