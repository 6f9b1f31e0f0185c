#pragma once

#include <memory>

#include "kernels/cuda/check.cuh"

namespace stencilsim::cuda {

struct DestroyStream {
  void operator()(cudaStream_t stream) const { check_on_release(cudaStreamDestroy(stream)); }
};
using Stream = std::unique_ptr<CUstream_st, DestroyStream>;

/// One GPU. Kernels run in order on one stream; frames leave on another.
class Gpu final : public Device {
 public:
  Gpu(int index, const DeviceOptions& options);

  static Gpu& of(Device& device) { return dynamic_cast<Gpu&>(device); }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] int multiprocessors() const { return properties_.multiProcessorCount; }
  [[nodiscard]] int shared_bytes_per_block() const {
    return static_cast<int>(properties_.sharedMemPerBlockOptin);
  }

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] double free_bytes() const override;
  void* allocate(std::size_t bytes) override;
  void release(void* memory) noexcept override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  std::unique_ptr<Transfer> make_transfer(std::size_t bytes) override;

 private:
  int index_;
  cudaDeviceProp properties_{};
  Stream stream_;
  Stream copy_stream_;
};

}  // namespace stencilsim::cuda
