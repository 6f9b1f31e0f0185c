// What `stencilsim devices` shows.
#pragma once

#include <string>
#include <vector>

#include "solver/bench/timing.hpp"

namespace stencilsim::bench {

struct DeviceFact {
  enum class Unit : std::uint8_t { count, bytes, bytes_per_second };

  /// The fact's name in JSON.
  const char* key;
  const char* label;
  double value;
  Unit unit = Unit::count;
};

struct DeviceReport {
  /// The device's name as --device takes it.
  std::string device;
  std::string model;
  /// The widest vectors, or the compute capability.
  std::string instructions;
  std::vector<DeviceFact> facts = {};
  /// Why the device cannot be used. Empty if it can.
  std::string problem = {};

  [[nodiscard]] std::string to_text() const;
};

/// Reports on the CPU, and then on each GPU. If there is no GPU, a last report says why.
std::vector<DeviceReport> survey_devices(int threads, Patience patience);

std::string to_json(const std::vector<DeviceReport>& reports);

}  // namespace stencilsim::bench
