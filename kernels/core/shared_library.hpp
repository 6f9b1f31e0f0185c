#pragma once

#include <dlfcn.h>

#include <string>

#include "kernels/core/device.hpp"

namespace stencilsim {

/// One of CUDA's large libraries, which only some runs need. It stays loaded for the life of the process.
class SharedLibrary {
 public:
  /// Looks where the system does, and then in `folder`. The message for a missing one ends with `advice`.
  SharedLibrary(const std::string& name, const std::string& folder, const std::string& advice)
      : name_(name), handle_(dlopen(name.c_str(), RTLD_LAZY)) {
    if (handle_ == nullptr) handle_ = dlopen((folder + "/" + name).c_str(), RTLD_LAZY);
    if (handle_ == nullptr) throw DeviceError("cannot load " + name + ", " + advice);
  }

  template <class Function>
  [[nodiscard]] Function* find(const char* symbol) const {
    void* const function = dlsym(handle_, symbol);
    if (function == nullptr) throw DeviceError(name_ + " lacks " + symbol);
    return reinterpret_cast<Function*>(function);
  }

 private:
  std::string name_;
  void* handle_;
};

}  // namespace stencilsim
