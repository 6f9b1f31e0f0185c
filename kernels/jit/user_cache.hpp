#pragma once

#include <cstdlib>
#include <filesystem>
#include <utility>

namespace stencilsim {

/// The path of an entry in the program's cache folder, which lies in $XDG_CACHE_HOME, or else in ~/.cache. It
/// is empty if neither is known. As the XDG specification demands, a relative path does not count.
inline std::filesystem::path in_user_cache(const char* name) {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, std::pair{"HOME", ".cache"}}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets one while threads run.
    const char* const value = std::getenv(variable);
    if (value != nullptr && std::filesystem::path(value).is_absolute())
      return std::filesystem::path(value) / below / "stencilsim" / name;
  }
  return {};
}

}  // namespace stencilsim
