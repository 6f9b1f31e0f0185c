#pragma once

#include <initializer_list>
#include <string>
#include <typeinfo>

#include "kernels/cuda/gpu.cuh"

namespace stencilsim::cuda {

/// A kernel that was compiled ahead, or one that was loaded at run time.
class Kernel {
 public:
  template <class... Arguments>
  explicit Kernel(void (*compiled)(Arguments...)) : compiled_(reinterpret_cast<const void*>(compiled)) {}
  explicit Kernel(cudaFunction_t loaded) : loaded_(loaded) {}

  /// A kernel that the driver compiled from the PTX for an older GPU does not use TMA.
  [[nodiscard]] bool has_tma() const;
  void allow_shared_bytes(int bytes) const;
  void launch(const Gpu& gpu, dim3 blocks, dim3 threads, std::initializer_list<const void*> arguments,
              std::size_t shared_bytes = 0) const;

 private:
  const void* compiled_ = nullptr;
  cudaFunction_t loaded_ = nullptr;
};

/// An instance of one of this folder's kernel templates, such as "map_points<Map>", with the `definitions`
/// that it needs. It is compiled once and loaded once for each GPU, and stays for the life of the process.
Kernel generated_kernel(const Gpu& gpu, const std::string& definitions, const std::string& name);

/// As C++ source spells it.
std::string type_name(const std::type_info& type);

}  // namespace stencilsim::cuda
