#include "kernels/core/slab_streams.hpp"

namespace stencilsim {
namespace {

/// A third stream would overlap more, but its smaller slabs would cost more than that saves.
constexpr int stream_count = 2;
// The rooms' share of the free memory. The rest is for the streams' tables of tiles and sites.
constexpr double share_of_rooms = 7.0 / 8;
constexpr double share_of_home = 1.0 / 16;

}  // namespace

SlabStreams::SlabStreams(Device& home) : home_(home) {
  const double free = home.free_bytes();
  DeviceOptions options = home.options();
  options.team = nullptr;
  options.memory_cap = free * (1 - share_of_home) / stream_count;
  for (int i = 0; i < stream_count; ++i) {
    SlabStream& stream = streams_.emplace_back(SlabStream{home.open_another(options), {}});
    stream.room =
        Buffer<std::byte>(*stream.device, static_cast<std::size_t>(free * share_of_rooms / stream_count));
  }
  home.ration(free * share_of_home);
}

SlabStreams::~SlabStreams() { home_.ration(HUGE_VAL); }

double SlabStreams::bytes_for(double room_bytes) { return room_bytes * stream_count / share_of_rooms; }

void SlabStreams::wait() const {
  for (const SlabStream& stream : streams_) stream.device->wait();
}

}  // namespace stencilsim
