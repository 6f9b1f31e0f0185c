#pragma once

#include <memory>

#include "kernels/core/hindrances.hpp"
#include "kernels/cuda/check.cuh"
#include "kernels/cuda/tile_costs.hpp"

namespace stencilsim::cuda {

struct DestroyStream {
  void operator()(cudaStream_t stream) const { check_on_release(cudaStreamDestroy(stream)); }
};
using Stream = std::unique_ptr<CUstream_st, DestroyStream>;

struct DestroyEvent {
  void operator()(cudaEvent_t event) const { check_on_release(cudaEventDestroy(event)); }
};
using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

struct FreePinned {
  void operator()(std::byte* memory) const { check_on_release(cudaFreeHost(memory)); }
};
using Pinned = std::unique_ptr<std::byte, FreePinned>;

/// One GPU. Kernels run in order on one stream; frames leave on another.
class Gpu final : public Device {
 public:
  Gpu(int index, const DeviceOptions& options);

  static Gpu& of(Device& device) { return dynamic_cast<Gpu&>(device); }

  [[nodiscard]] int index() const { return index_; }
  /// The compute capability, such as 86 for 8.6.
  [[nodiscard]] int capability() const { return 10 * properties_.major + properties_.minor; }
  /// Has the calling thread use this GPU.
  void make_current() const { check(cudaSetDevice(index_), "selecting the GPU"); }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  /// Pinned memory for a kernel to write a small result into. That is quicker than a copy.
  [[nodiscard]] std::span<std::byte> mailbox() const;
  [[nodiscard]] GpuFacts facts() const { return facts_; }
  [[nodiscard]] int shared_bytes_per_block() const { return shared_bytes_per_block_; }
  [[nodiscard]] Hindrances hindrances() const;

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::string hardware() const override { return properties_.name; }
  [[nodiscard]] std::unique_ptr<Device> open_another(const DeviceOptions& options) const override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  std::unique_ptr<Transfer> make_transfer(std::size_t bytes) override;
  void wait() override;
  void begin_range(const char* name) override;
  void end_range() override;

 private:
  void probe_code();
  [[nodiscard]] std::string how_to_rebuild() const;
  [[nodiscard]] double free_in_hardware() const override;
  void* obtain(std::size_t bytes, Memory memory) override;
  void give_back(void* address, Memory memory) noexcept override;

  int index_;
  cudaDeviceProp properties_{};
  Stream stream_;
  Stream copy_stream_;
  GpuFacts facts_;
  int shared_bytes_per_block_ = 0;
  /// Whether the driver compiles the kernels, for lack of code for this card.
  bool runs_ptx_ = false;
  bool has_pool_ = false;
  Event caught_up_;
  Pinned mailbox_;
};

}  // namespace stencilsim::cuda
