// The --device option.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kernels/core/device.hpp"

namespace stencilsim::app {

struct DeviceChoice {
  /// Empty for auto.
  std::optional<DeviceKind> kind;
  int gpu = 0;
};

/// Throws InputError.
DeviceChoice parse_device(const std::string& text);

/// Only auto falls back to the CPU, and it says why through `note`.
std::unique_ptr<Device> open_chosen(const DeviceChoice& choice, int threads,
                                    const std::function<void(const std::string&)>& note);

}  // namespace stencilsim::app
