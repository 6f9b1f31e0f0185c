#include <map>
#include <mutex>
#include <tuple>

#include "kernels/cuda/driver.cuh"
#include "kernels/cuda/kernel.cuh"
#include "kernels/jit/kernel_cache.hpp"

namespace stencilsim::cuda {

namespace {

cudaFunction_t load(const Gpu& gpu, const jit::CompiledKernel& compiled) {
  gpu.make_current();
  CUmodule module = nullptr;
  check(STENCILSIM_DRIVER(cuModuleLoadData)(&module, compiled.image.c_str()), "loading a generated kernel");
  CUfunction function = nullptr;
  check(STENCILSIM_DRIVER(cuModuleGetFunction)(&function, module, compiled.symbol.c_str()),
        "loading a generated kernel");
  return function;
}

}  // namespace

Kernel generated_kernel(const Gpu& gpu, const std::string& definitions, const std::string& name) {
  struct Entry {
    std::mutex mutex;
    cudaFunction_t function = nullptr;
  };
  static std::mutex mutex;
  static std::map<std::tuple<int, std::string, std::string>, Entry, std::less<>> entries;

  std::unique_lock all(mutex);
  const int index = gpu.index();
  const auto key = std::tie(index, name, definitions);
  const auto found = entries.find(key);
  Entry& entry = found != entries.end() ? found->second : entries[key];
  all.unlock();
  // The runs of a sweep wait here for the first one, while other kernels may compile beside this one.
  const std::scoped_lock one(entry.mutex);
  if (entry.function == nullptr)
    entry.function = load(gpu, jit::cached_or_compiled({definitions, name, gpu.capability()}));
  return Kernel(entry.function);
}

}  // namespace stencilsim::cuda
