// FFTW transforms single lines, which our own threads share out. FFTW's threading would pick different
// algorithms for different thread counts, and so change the bits.
#include "kernels/transforms/fourier.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "kernels/core/buffer.hpp"
#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim {
namespace {

template <class Real>
struct Fftw;

template <>
struct Fftw<double> {
  using Complex = fftw_complex;
  using Plan = fftw_plan_s;
  static constexpr auto plan_from_real = fftw_plan_dft_r2c_1d;
  static constexpr auto plan_to_real = fftw_plan_dft_c2r_1d;
  static constexpr auto plan_complex = fftw_plan_dft_1d;
  static constexpr auto from_real = fftw_execute_dft_r2c;
  static constexpr auto to_real = fftw_execute_dft_c2r;
  static constexpr auto complex = fftw_execute_dft;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <>
struct Fftw<float> {
  using Complex = fftwf_complex;
  using Plan = fftwf_plan_s;
  static constexpr auto plan_from_real = fftwf_plan_dft_r2c_1d;
  static constexpr auto plan_to_real = fftwf_plan_dft_c2r_1d;
  static constexpr auto plan_complex = fftwf_plan_dft_1d;
  static constexpr auto from_real = fftwf_execute_dft_r2c;
  static constexpr auto to_real = fftwf_execute_dft_c2r;
  static constexpr auto complex = fftwf_execute_dft;
  static constexpr auto destroy = fftwf_destroy_plan;
};

/// Guards FFTW's planner: of all FFTW's calls, only executing a plan is thread-safe.
std::unique_lock<std::mutex> lock_planner() {
  static std::mutex planner;
  return std::unique_lock(planner);
}

template <class Real>
class HostFourier final : public Fourier<Real> {
 public:
  HostFourier(Device& host, Extent extent, int planes)
      : extent_(extent),
        workers_(static_cast<int>(
            std::clamp<std::int64_t>(extent.cells() / cells_per_worker, 1, host.options().threads))),
        column_pitch_(round_up(2 * std::max(extent.height / planes, planes), line) + line),
        columns_(host, std::size_t{1} * workers_ * (batch + 1) * column_pitch_) {
    const Buffer<Real> samples(host, sample_pitch());
    const Buffer<Real> spectrum(host, spectrum_pitch());
    const auto lock = lock_planner();
    // Measured plans would differ from run to run, and so would the last bits.
    constexpr unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    rows_forward_.reset(Api::plan_from_real(extent.width, samples.data(), pairs(spectrum.data()), flags));
    rows_inverse_.reset(Api::plan_to_real(extent.width, pairs(spectrum.data()), samples.data(), flags));
    const auto add_axis = [&](int length, int apart) {
      axes_.push_back({length, apart,
                       Plan(Api::plan_complex(length, column(0, 1), column(0, 0), FFTW_FORWARD, flags)),
                       Plan(Api::plan_complex(length, column(0, 1), column(0, 0), FFTW_BACKWARD, flags))});
    };
    axes_.reserve(2);
    add_axis(extent.height / planes, 1);
    if (planes > 1) add_axis(planes, extent.height / planes);
  }

  [[nodiscard]] int sample_pitch() const override { return round_up(extent_.width, line); }
  [[nodiscard]] int spectrum_pitch() const override { return round_up(2 * spectrum_columns(), line); }

  void forward(Real* samples, Real* spectrum) override {
    share(extent_.height, [&](int /*worker*/, std::int64_t y) {
      Api::from_real(rows_forward_.get(), samples + y * sample_pitch(),
                     pairs(spectrum + y * spectrum_pitch()));
    });
    for (const ColumnAxis& axis : axes_) transform_columns(axis, axis.forward, spectrum);
  }

  void inverse(Real* spectrum, Real* samples) override {
    for (const ColumnAxis& axis : axes_) transform_columns(axis, axis.inverse, spectrum);
    share(extent_.height, [&](int /*worker*/, std::int64_t y) {
      Api::to_real(rows_inverse_.get(), pairs(spectrum + y * spectrum_pitch()), samples + y * sample_pitch());
    });
  }

 private:
  using Api = Fftw<Real>;
  using Complex = typename Api::Complex;
  struct Destroy {
    void operator()(typename Api::Plan* plan) const {
      const auto lock = lock_planner();
      Api::destroy(plan);
    }
  };
  using Plan = std::unique_ptr<typename Api::Plan, Destroy>;

  /// y or z, along which a column's values lie so many rows `apart`.
  struct ColumnAxis {
    int length;
    int apart;
    Plan forward;
    Plan inverse;
  };

  /// The Reals in a cache line. Every row starts on a line, since FFTW needs the alignment that it planned
  /// for.
  static constexpr int line = 64 / sizeof(Real);
  static constexpr int batch = line / 2;
  static constexpr int cells_per_worker = 1 << 13;

  static Complex* pairs(Real* values) { return reinterpret_cast<Complex*>(values); }
  [[nodiscard]] int spectrum_columns() const { return extent_.width / 2 + 1; }
  [[nodiscard]] Complex* column(std::int64_t worker, int i) const {
    return pairs(columns_.data() + (worker * (batch + 1) + i) * column_pitch_);
  }

  template <class Body>
  void share(std::int64_t count, const Body& body) const {
    parallel_for(workers_, workers_, [&](int worker) {
      const cpu::FlushDenormals flush;
      for (std::int64_t i = count * worker / workers_; i < count * (worker + 1) / workers_; ++i)
        body(worker, i);
    });
  }

  /// Transforms the columns in strips one cache line wide, which are copied to contiguous buffers. Each
  /// result goes to the buffer of the column before it.
  void transform_columns(const ColumnAxis& axis, const Plan& plan, Real* spectrum) {
    const std::int64_t pitch = std::int64_t{spectrum_pitch() / 2} * axis.apart;
    const std::int64_t strips = pitch / batch;
    share(strips * (extent_.height / axis.apart / axis.length), [&](int worker, std::int64_t b) {
      Complex* const strip = pairs(spectrum) + b / strips * pitch * axis.length + b % strips * batch;
      for (int y = 0; y < axis.length; ++y) {
        for (int i = 0; i < batch; ++i)
          std::memcpy(column(worker, i + 1)[y], strip[y * pitch + i], sizeof(Complex));
      }
      for (int i = 0; i < batch; ++i) Api::complex(plan.get(), column(worker, i + 1), column(worker, i));
      for (int y = 0; y < axis.length; ++y) {
        for (int i = 0; i < batch; ++i)
          std::memcpy(strip[y * pitch + i], column(worker, i)[y], sizeof(Complex));
      }
    });
  }

  Extent extent_;
  int workers_;
  int column_pitch_;
  Buffer<Real> columns_;
  Plan rows_forward_;
  Plan rows_inverse_;
  std::vector<ColumnAxis> axes_;
};

}  // namespace

template <class Real>
std::unique_ptr<Fourier<Real>> make_fourier(Device& device, Extent extent, int planes) {
  if constexpr (built_with_cuda) {
    if (device.kind() == DeviceKind::cuda) return cuda::make_fourier<Real>(device, extent, planes);
  }
  return std::make_unique<HostFourier<Real>>(device, extent, planes);
}

template std::unique_ptr<Fourier<float>> make_fourier(Device&, Extent, int);
template std::unique_ptr<Fourier<double>> make_fourier(Device&, Extent, int);

}  // namespace stencilsim
