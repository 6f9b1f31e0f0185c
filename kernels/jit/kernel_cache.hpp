// Keeps compiled kernels on disk. Any number of processes may share the folder, and one that cannot be read
// or written costs only time.
#pragma once

#include <filesystem>
#include <functional>

#include "kernels/jit/nvrtc.hpp"

namespace stencilsim::jit {

class KernelCache {
 public:
  /// Beyond this many kernels, the ones that were used longest ago are deleted.
  static constexpr int capacity = 256;

  /// With an empty path, nothing is kept.
  explicit KernelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}
  /// In $XDG_CACHE_HOME, or else in ~/.cache.
  static KernelCache of_user();

  /// The kernel that is stored under a key, or else what make() gives, which is then stored.
  CompiledKernel fetch(const std::string& key, const std::function<CompiledKernel()>& make) const;

 private:
  void trim() const;

  std::filesystem::path folder_;
};

CompiledKernel cached_or_compiled(const KernelSource& source);

}  // namespace stencilsim::jit
