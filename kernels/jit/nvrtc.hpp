// Compiles a kernel with NVRTC. That library is large, so it is loaded on first use.
#pragma once

#include <span>
#include <string>

namespace stencilsim::jit {

struct KernelSource {
  /// A rule or the formulas of a map, in the namespace `stencilsim`.
  std::string definitions;
  /// An instance of a kernel template in the namespace `cuda`.
  std::string name;
  /// The GPU's compute capability, such as 86.
  int capability;
};

struct CompiledKernel {
  /// The kernel's mangled name.
  std::string symbol;
  /// A cubin or, for a GPU that is newer than NVRTC, PTX.
  std::string image;
};

/// All that the compiled code depends on, but for the text of the embedded headers. Like compile(), it throws
/// DeviceError if NVRTC cannot be loaded.
std::string describe(const KernelSource& source);

CompiledKernel compile(const KernelSource& source);

struct Header {
  const char* name;
  const char* text;
};

// The build compiles in the headers that generated kernels include, so that they need no file.
std::span<const Header> embedded_headers();
const char* digest_of_embedded_headers();

}  // namespace stencilsim::jit
