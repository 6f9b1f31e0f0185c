#include "kernels/core/slab_streams.hpp"

namespace stencilsim {
namespace {

/// A third would overlap more, and leave smaller slabs. That was slower.
constexpr int lane_count = 2;
// Of the free memory. The rest is for the lanes' tables of tiles and sites.
constexpr double share_of_rooms = 7.0 / 8;
constexpr double share_of_home = 1.0 / 16;

}  // namespace

SlabStreams::SlabStreams(Device& home) : home_(home) {
  const double free = home.free_bytes();
  DeviceOptions options = home.options();
  options.team = nullptr;
  options.memory_cap = free * (1 - share_of_home) / lane_count;
  for (int i = 0; i < lane_count; ++i) {
    Lane& stream = streams_.emplace_back(Lane{home.open_another(options), {}});
    stream.room =
        Buffer<std::byte>(*stream.device, static_cast<std::size_t>(free * share_of_rooms / lane_count));
  }
  home.ration(free * share_of_home);
}

SlabStreams::~SlabStreams() { home_.ration(HUGE_VAL); }

double SlabStreams::bytes_for(double room_bytes) { return room_bytes * lane_count / share_of_rooms; }

void SlabStreams::wait() const {
  for (const Lane& stream : streams_) stream.device->wait();
}

}  // namespace stencilsim
