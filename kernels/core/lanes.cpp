#include "kernels/core/lanes.hpp"

namespace stencilsim {
namespace {

/// Of the free memory, for the tables of tiles and sites: those of the device itself, and those of its lanes.
constexpr double share_of_tables = 1.0 / 32;

}  // namespace

Lanes::Lanes(Device& home) : home_(home) {
  const double free = home.free_bytes();
  DeviceOptions options = home.options();
  options.team = nullptr;
  options.memory_cap = free * (1 - share_of_tables) / count;
  for (int i = 0; i < count; ++i) {
    Lane& lane = lanes_.emplace_back(Lane{home.open_another(options), {}});
    lane.room =
        Buffer<std::byte>(*lane.device, static_cast<std::size_t>(free * (1 - 2 * share_of_tables) / count));
  }
  home.ration(free * share_of_tables);
}

Lanes::~Lanes() { home_.ration(HUGE_VAL); }

double Lanes::bytes_for(double room_bytes) { return room_bytes * count / (1 - 2 * share_of_tables); }

void Lanes::wait() const {
  for (const Lane& lane : lanes_) lane.device->wait();
}

}  // namespace stencilsim
