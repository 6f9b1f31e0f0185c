#pragma once

#include <filesystem>
#include <functional>

namespace stencilsim {

/// Where a file that is written whole is to go.
struct Destination {
  Destination(const std::filesystem::path& plain) : path(plain), shown(plain) {}

  std::filesystem::path path;
  /// The path that messages show.
  std::filesystem::path shown;
  /// Reads the finished file while that is being synced, so that the two times do not add up.
  std::function<void(const std::filesystem::path& temporary)> examine = [](const std::filesystem::path&) {};
  /// Sees the synced file just before it takes its name, and may throw.
  std::function<void(const std::filesystem::path& temporary)> admit = [](const std::filesystem::path&) {};
};

}  // namespace stencilsim
