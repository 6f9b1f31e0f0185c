// cuFFT is large, so it is loaded on first use. A run that takes no transform on a GPU does not need it.
#include <cufft.h>

#include <string>
#include <type_traits>

#include "kernels/core/shared_library.hpp"
#include "kernels/cuda/gpu.cuh"
#include "kernels/transforms/fourier.hpp"

namespace stencilsim::cuda {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary cufft(
      "libcufft.so." + std::to_string(CUFFT_VER_MAJOR), STENCILSIM_CUDA_LIBRARIES,
      "which etdrk4 and spectra need on a GPU; add its folder to LD_LIBRARY_PATH");
  return cufft;
}

#define STENCILSIM_CUFFT(function) library().find<decltype(function)>(#function)

void check_fft(cufftResult status, const char* doing) {
  if (status == CUFFT_SUCCESS) return;
  throw DeviceError(std::string("cuFFT failed while ") + doing + ": " +
                    (status == CUFFT_ALLOC_FAILED ? "out of memory" : "error " + std::to_string(status)));
}

class Plan {
 public:
  Plan(Gpu& gpu, Extent extent, int planes, cufftType type) : Plan() {
    long long sides[]{planes, extent.height / planes, extent.width};
    const int rank = planes > 1 ? 3 : 2;
    std::size_t work_bytes = 0;
    check_fft(STENCILSIM_CUFFT(cufftMakePlanMany64)(handle_, rank, std::end(sides) - rank, nullptr, 1, 0,
                                                    nullptr, 1, 0, type, 1, &work_bytes),
              "planning");
    check_fft(STENCILSIM_CUFFT(cufftSetStream)(handle_, gpu.stream()), "planning");
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() { destroy_(handle_); }

  operator cufftHandle() const { return handle_; }

 private:
  Plan() { check_fft(STENCILSIM_CUFFT(cufftCreate)(&handle_), "starting"); }

  decltype(&cufftDestroy) destroy_ = STENCILSIM_CUFFT(cufftDestroy);
  cufftHandle handle_{};
};

template <class Real>
class GpuFourier final : public Fourier<Real> {
 public:
  GpuFourier(Gpu& gpu, Extent extent, int planes)
      : width_(extent.width),
        forward_(gpu, extent, planes, is_double ? CUFFT_D2Z : CUFFT_R2C),
        inverse_(gpu, extent, planes, is_double ? CUFFT_Z2D : CUFFT_C2R) {
    if constexpr (is_double) {
      from_real_ = STENCILSIM_CUFFT(cufftExecD2Z);
      to_real_ = STENCILSIM_CUFFT(cufftExecZ2D);
    } else {
      from_real_ = STENCILSIM_CUFFT(cufftExecR2C);
      to_real_ = STENCILSIM_CUFFT(cufftExecC2R);
    }
  }

  [[nodiscard]] int sample_pitch() const override { return width_; }
  [[nodiscard]] int spectrum_pitch() const override { return 2 * (width_ / 2 + 1); }

  void forward(Real* samples, Real* spectrum) override {
    check_fft(from_real_(forward_, samples, reinterpret_cast<Complex*>(spectrum)), "transforming");
  }
  void inverse(Real* spectrum, Real* samples) override {
    check_fft(to_real_(inverse_, reinterpret_cast<Complex*>(spectrum), samples), "transforming");
  }

 private:
  static constexpr bool is_double = std::is_same_v<Real, double>;
  using Complex = std::conditional_t<is_double, cufftDoubleComplex, cufftComplex>;

  int width_;
  Plan forward_;
  Plan inverse_;
  cufftResult (*from_real_)(cufftHandle, Real*, Complex*);
  cufftResult (*to_real_)(cufftHandle, Complex*, Real*);
};

}  // namespace

template <class Real>
std::unique_ptr<Fourier<Real>> make_fourier(Device& device, Extent extent, int planes) {
  return std::make_unique<GpuFourier<Real>>(Gpu::of(device), extent, planes);
}

template std::unique_ptr<Fourier<float>> make_fourier(Device&, Extent, int);
template std::unique_ptr<Fourier<double>> make_fourier(Device&, Extent, int);

}  // namespace stencilsim::cuda
