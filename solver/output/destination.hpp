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
  /// Sees the finished file before it takes its name, and may throw.
  std::function<void(const std::filesystem::path& temporary)> admit = [](const std::filesystem::path&) {};
};

}  // namespace stencilsim
