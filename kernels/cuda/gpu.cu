#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kernels/core/buffer.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/cuda/gpu.cuh"
#include "kernels/cuda/open_gpu.hpp"

namespace stencilsim::cuda {
namespace {

/// Turing.
constexpr int oldest_capability = 75;
constexpr std::size_t mailbox_bytes = 1 << 18;

__global__ void post_words(const unsigned* from, unsigned* to, unsigned count) {
  if (const unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count) to[i] = from[i];
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventBlockingSync),
        "creating an event");
  return Event(event);
}

Pinned make_pinned(std::size_t bytes) {
  void* pinned = nullptr;
  check(cudaHostAlloc(&pinned, std::max<std::size_t>(bytes, 1), cudaHostAllocMapped),
        "allocating pinned memory");
  return Pinned(static_cast<std::byte*>(pinned));
}

int attribute_of(int gpu, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, gpu), "reading the GPU's properties");
  return value;
}

/// The pool would otherwise unmap all that is free at every wait, which holds up the small runs of a sweep.
void keep_some_released_memory(int gpu) {
  std::uint64_t bytes = 64 << 20;
  cudaMemPool_t pool = nullptr;
  check(cudaDeviceGetDefaultMemPool(&pool, gpu), "finding the GPU's pool of memory");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes), "setting up that pool");
}

/// STENCILSIM_LEAST_SHARED_MEMORY lets the tests play a card with less shared memory.
int shared_bytes_allowed(const cudaDeviceProp& gpu) {
  const auto own = static_cast<int>(gpu.sharedMemPerBlockOptin);
  return std::getenv("STENCILSIM_LEAST_SHARED_MEMORY") != nullptr ? std::min(own, max_shared_bytes) : own;
}

class PinnedTransfer final : public Transfer {
 public:
  PinnedTransfer(Gpu& gpu, cudaStream_t copy_stream, std::size_t bytes)
      : stream_(gpu.stream()),
        copy_stream_(copy_stream),
        bytes_(bytes),
        // Without room to spare, kernels write straight to the host.
        on_device_(gpu, 2.0 * bytes < gpu.free_bytes() ? bytes : 0),
        on_host_(make_pinned(bytes)) {}
  /// The buffer is released in the order of the kernels' stream, so the copy has to be over first.
  ~PinnedTransfer() override { check_on_release(cudaEventSynchronize(copied_.get())); }

  std::byte* device_data() override { return on_device_.size() > 0 ? on_device_.data() : on_host_.get(); }

  void start() override {
    check(cudaEventRecord(filled_.get(), stream_), "marking a frame as packed");
    check(cudaStreamWaitEvent(copy_stream_, filled_.get()), "queueing a frame's copy");
    if (on_device_.size() > 0) {
      check(cudaMemcpyAsync(on_host_.get(), on_device_.data(), bytes_, cudaMemcpyDeviceToHost, copy_stream_),
            "copying a frame");
    }
    check(cudaEventRecord(copied_.get(), copy_stream_), "marking a frame as copied");
  }

  std::span<const std::byte> wait() override {
    // Another thread would otherwise start a context on GPU 0.
    check(cudaSetDevice(gpu_), "selecting the GPU");
    check(cudaEventSynchronize(copied_.get()), "waiting for a frame");
    return {on_host_.get(), bytes_};
  }

 private:
  static int current_gpu() {
    int index = 0;
    check(cudaGetDevice(&index), "asking for the current GPU");
    return index;
  }

  int gpu_ = current_gpu();
  cudaStream_t stream_;
  cudaStream_t copy_stream_;
  std::size_t bytes_;
  Buffer<std::byte> on_device_;
  Pinned on_host_;
  Event filled_ = make_event();
  Event copied_ = make_event();
};

}  // namespace

Gpu::Gpu(int index, const DeviceOptions& options) : Device(DeviceKind::cuda, options), index_(index) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    const bool lacks_driver = status == cudaErrorInsufficientDriver;
    throw DeviceError(std::string("no GPU can be used: ") +
                      (lacks_driver ? "the NVIDIA driver is missing, or too old for this build's CUDA"
                                    : cudaGetErrorString(status)));
  }
  if (index >= count) {
    throw DeviceError("there is no GPU cuda:" + std::to_string(index) + "; " + std::to_string(count) +
                      " can be seen, counted from 0");
  }
  check(cudaGetDeviceProperties(&properties_, index), "reading the GPU's properties");
  if (capability() < oldest_capability) {
    throw DeviceError("the GPU " + name() + " is older than Turing (compute capability 7.5)");
  }
  make_current();
  probe_code();
  shared_bytes_per_block_ = shared_bytes_allowed(properties_);
  stream_ = make_stream();
  facts_ = {.multiprocessors = std::max(1, properties_.multiProcessorCount / options.sharers),
            .float64_slowness = attribute_of(index, cudaDevAttrSingleToDoublePrecisionPerfRatio),
            .cache_bytes = properties_.l2CacheSize / options.sharers};
  has_pool_ = attribute_of(index, cudaDevAttrMemoryPoolsSupported) != 0;
  if (has_pool_) keep_some_released_memory(index);
  caught_up_ = make_event();
  mailbox_ = make_pinned(mailbox_bytes);
}

/// All kernels are built for the same architectures, so one speaks for them.
void Gpu::probe_code() {
  cudaFuncAttributes kernel{};
  const cudaError_t status = cudaFuncGetAttributes(&kernel, post_words);
  if (status == cudaErrorMemoryAllocation) check(status, "loading a kernel");
  if (status != cudaSuccess) {
    check_on_release(status);
    throw DeviceError("the GPU " + name() + " cannot run this build's code (" + cudaGetErrorString(status) +
                      "); " + how_to_rebuild());
  }
  runs_ptx_ = kernel.binaryVersion != kernel.ptxVersion;
}

std::string Gpu::how_to_rebuild() const {
  return "build it again with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(capability());
}

Hindrances Gpu::hindrances() const {
  // Cards for computing have 2, and those for graphics 32 or 64.
  constexpr int slow = 8;
  Hindrances found;
  if (runs_ptx_) {
    found.at_start = "the driver compiles this build's PTX for " + name() +
                     ", which takes minutes unless it is in the driver's cache; to avoid that, " +
                     how_to_rebuild();
  }
  if (facts_.float64_slowness >= slow) {
    found.in_float64 = "float64 arithmetic is " + std::to_string(facts_.float64_slowness) +
                       " times slower than float32 on " + name() +
                       "; precision=float32 or --device cpu may be faster";
  }
  return found;
}

std::string Gpu::name() const { return "cuda:" + std::to_string(index_) + " (" + properties_.name + ")"; }

std::unique_ptr<Device> Gpu::open_another(const DeviceOptions& options) const {
  return open_gpu(index_, options);
}

std::span<std::byte> Gpu::mailbox() const { return {mailbox_.get(), mailbox_bytes}; }

double Gpu::free_in_hardware() const {
  // Released memory goes back to the driver only once the stream has caught up.
  check(cudaStreamSynchronize(stream()), "waiting for the GPU");
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return static_cast<double>(free);
}

void* Gpu::obtain(std::size_t bytes, Memory kind) {
  if (kind == Memory::host) {
    constexpr std::size_t portion = 16 << 20;
    Pinned pinned = make_pinned(bytes);
    parallel_for(options().threads, static_cast<int>(ceil_div(bytes, portion)), [&](int i) {
      std::memset(pinned.get() + i * portion, 0, std::min(portion, bytes - i * portion));
    });
    return pinned.release();
  }
  void* memory = nullptr;
  // cudaFree would wait for the runs of all other streams.
  check(has_pool_ ? cudaMallocAsync(&memory, bytes, stream()) : cudaMalloc(&memory, bytes),
        "allocating GPU memory");
  const cudaError_t cleared = cudaMemsetAsync(memory, 0, bytes, stream());
  if (cleared != cudaSuccess) give_back(memory, kind);
  check(cleared, "clearing GPU memory");
  return memory;
}

void Gpu::give_back(void* memory, Memory kind) noexcept {
  if (kind == Memory::host) {
    check_on_release(cudaStreamSynchronize(stream()));
    return check_on_release(cudaFreeHost(memory));
  }
  check_on_release(has_pool_ ? cudaFreeAsync(memory, stream()) : cudaFree(memory));
}

void Gpu::upload(void* to, const void* from, std::size_t bytes) {
  // From pageable memory, the call returns once the driver has its own copy.
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying to the GPU");
}

void Gpu::copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying");
}

void Gpu::download(void* to, const void* from, std::size_t bytes) {
  constexpr unsigned word = sizeof(unsigned);
  constexpr unsigned threads = 256;
  if (bytes == 0 || bytes > mailbox_bytes || (bytes | reinterpret_cast<std::uintptr_t>(from)) % word != 0) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying from the GPU");
    return wait();
  }
  const auto words = static_cast<unsigned>(bytes / word);
  post_words<<<ceil_div(words, threads), threads, 0, stream()>>>(
      static_cast<const unsigned*>(from), reinterpret_cast<unsigned*>(mailbox_.get()), words);
  check(cudaGetLastError(), "copying from the GPU");
  wait();
  std::memcpy(to, mailbox_.get(), bytes);
}

void Gpu::wait() {
  if (options().sharers == 1) return check(cudaStreamSynchronize(stream()), "waiting for the GPU");
  // A sweep may have more waiting threads than cores, so they sleep.
  check(cudaEventRecord(caught_up_.get(), stream()), "waiting for the GPU");
  check(cudaEventSynchronize(caught_up_.get()), "waiting for the GPU");
}

void Gpu::begin_range(const char* name) { nvtxRangePushA(name); }
void Gpu::end_range() { nvtxRangePop(); }

std::unique_ptr<Transfer> Gpu::make_transfer(std::size_t bytes) {
  // Each stream takes one of the driver's few queues, which the runs of a sweep need for themselves.
  if (!copy_stream_) copy_stream_ = make_stream();
  return std::make_unique<PinnedTransfer>(*this, copy_stream_.get(), bytes);
}

Hindrances hindrances_on(Device& gpu) { return Gpu::of(gpu).hindrances(); }

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  check_on_release(status);
  return status == cudaSuccess ? count : 0;
}

std::unique_ptr<Device> open_gpu(int index, const DeviceOptions& options) {
  return std::make_unique<Gpu>(index, options);
}

}  // namespace stencilsim::cuda
