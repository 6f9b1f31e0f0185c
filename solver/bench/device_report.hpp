// What `stencilsim devices` shows.
#pragma once

#include <string>
#include <vector>

#include "solver/bench/timing.hpp"

namespace stencilsim::bench {

struct DeviceFact {
  enum class Unit : std::uint8_t { count, bytes, bytes_per_second };

  /// In JSON.
  const char* key;
  const char* label;
  double value;
  Unit unit = Unit::count;
};

struct DeviceReport {
  /// As --device takes it.
  std::string device;
  std::string model;
  /// The widest vectors, or the compute capability.
  std::string instructions;
  std::vector<DeviceFact> facts = {};
  /// Why it cannot be used, if so.
  std::string problem = {};

  [[nodiscard]] std::string to_text() const;
};

/// The CPU, and then each GPU. Without any, a last report says why there is none.
std::vector<DeviceReport> survey_devices(int threads, Patience patience);

std::string to_json(const std::vector<DeviceReport>& reports);

}  // namespace stencilsim::bench
