#include "solver/fdtd/monitors/map_phasors.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"
#include "kernels/cpu/host_device.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr std::size_t sums_per_portion = 1 << 18;

}  // namespace

MapPhasors::MapPhasors(const Spectrum& spectrum, int request, Precision precision, WaveModel& model)
    : spectrum_(spectrum),
      request_(request),
      precision_(precision),
      model_(model),
      components_(model.setup().recording.spectra()[request].components),
      points_(model.setup().recording.spectra()[request].window.within(model.own_rows()).points.cells()),
      source_sums_(spectrum.source_sums(model)),
      host_(cpu::open_host(DeviceKind::cpu, {.threads = model.threads()})),
      sums_(*host_, std::min(points_, sums_per_portion)),
      phasors_(*host_, 2 * components_.size() * points_ * bytes_of(precision)) {}

template <class Real>
void MapPhasors::fetch(std::size_t frequency, Real* phasors) {
  for (std::size_t c = 0; c < components_.size(); ++c) {
    const std::complex<double> factor =
        spectrum_.factor(*components_[c], frequency, source_sums_[frequency], model_.setup().space);
    for (std::size_t first = 0; first < points_; first += sums_.size()) {
      const std::span sums(sums_.data(), std::min(sums_.size(), points_ - first));
      model_.fields().read_fourier_sums(request_, frequency, c * points_ + first, sums);
      Real* const real = phasors + 2 * c * points_ + first;
      Real* const imaginary = real + points_;
      parallel_each(model_.threads(), sums.size(), [=](std::size_t i) {
        const std::complex<double> phasor = sums[i] * factor;
        real[i] = static_cast<Real>(phasor.real());
        imaginary[i] = static_cast<Real>(phasor.imag());
      });
    }
  }
}

std::span<const std::byte> MapPhasors::at(std::size_t frequency) {
  if (precision_ == Precision::float32) {
    fetch(frequency, reinterpret_cast<float*>(phasors_.data()));
  } else {
    fetch(frequency, reinterpret_cast<double*>(phasors_.data()));
  }
  return {phasors_.data(), phasors_.size()};
}

}  // namespace stencilsim::fdtd
