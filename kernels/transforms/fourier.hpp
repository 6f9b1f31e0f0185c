// The Fourier transform of a real plane or volume on a device, through FFTW or cuFFT.
#pragma once

#include <memory>

#include "kernels/core/device.hpp"
#include "kernels/core/extent.hpp"

namespace stencilsim {

/// A spectrum has a row for each kz and ky, of pairs (real, imaginary) for kx from 0 to width/2. Neither
/// direction is normalised. The bits depend on neither the thread count nor timing.
template <class Real>
class Fourier {
 public:
  virtual ~Fourier() = default;

  /// The distance from one row to the next, in Reals.
  [[nodiscard]] virtual int sample_pitch() const = 0;
  [[nodiscard]] virtual int spectrum_pitch() const = 0;

  // Both directions may overwrite their input.
  virtual void forward(Real* samples, Real* spectrum) = 0;
  virtual void inverse(Real* spectrum, Real* samples) = 0;
};

/// The extent has the rows of all planes.

template <class Real>
std::unique_ptr<Fourier<Real>> make_fourier(Device& device, Extent extent, int planes = 1);

namespace cuda {
template <class Real>
std::unique_ptr<Fourier<Real>> make_fourier(Device& device, Extent extent, int planes = 1);
}  // namespace cuda

}  // namespace stencilsim
