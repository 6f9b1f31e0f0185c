#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/core/buffer.hpp"

namespace stencilsim {

/// A device's memory, shared out for streaming a grid through it. Each stream uploads a slab, steps it and
/// downloads it, so that one stream's copies overlap another's work.
class SlabStreams {
 public:
  /// While the streams live, `home` keeps only a little of its memory for itself.
  explicit SlabStreams(Device& home);
  SlabStreams(const SlabStreams&) = delete;
  SlabStreams& operator=(const SlabStreams&) = delete;
  ~SlabStreams();

  struct SlabStream {
    std::unique_ptr<Device> device;
    /// Memory for the fields of one slab.
    Buffer<std::byte> room;
  };

  [[nodiscard]] const SlabStream& for_slab(std::size_t slab) const {
    return streams_[slab % streams_.size()];
  }
  [[nodiscard]] std::size_t room_bytes() const { return streams_.front().room.size(); }
  /// The memory that a device needs for streams with this much room.
  static double bytes_for(double room_bytes);
  void wait() const;

  /// The most slabs that any engine has cut the grid into.
  [[nodiscard]] int slabs() const { return slabs_; }
  void note_slabs(int count) { slabs_ = std::max(slabs_, count); }

 private:
  Device& home_;
  std::vector<SlabStream> streams_;
  int slabs_ = 1;
};

}  // namespace stencilsim
