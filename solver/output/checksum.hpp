#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string_view>

namespace stencilsim {

/// Tells whether the bytes of a file are still the same. Its sum is FNV-1a, which checkpoints store.
struct Checksum {
  std::int64_t bytes = 0;
  std::int64_t sum = static_cast<std::int64_t>(0xcbf29ce484222325);

  void add(std::string_view more);
  bool operator==(const Checksum&) const = default;

  /// Sums the first `most_bytes` of a file, or as many as can be read.
  static Checksum of(const std::filesystem::path& path,
                     std::int64_t most_bytes = std::numeric_limits<std::int64_t>::max());
  /// Takes the file's length, and sums samples spread over it. A file of up to sampled_bytes is summed whole.
  static Checksum of_samples(const std::filesystem::path& path);
  static constexpr std::int64_t sampled_bytes = 1 << 18;
};

/// Hashes a whole file at the speed of memory, where a Checksum would be slower than the disk.
std::uint64_t fast_hash_of(const std::filesystem::path& path);

}  // namespace stencilsim
