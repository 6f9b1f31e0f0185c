#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

#include "kernels/core/buffer.hpp"
#include "solver/fdtd/monitors/spectrum.hpp"

namespace stencilsim::fdtd {

/// Turns a field map's DFT sums into phasors, one frequency at a time. All of them go through the same
/// memory, since touching fresh pages would take longer than the work itself.
class MapPhasors {
 public:
  MapPhasors(const Spectrum& spectrum, int request, Precision precision, WaveModel& model);

  /// The phasors as [component][real or imaginary][point in this rank's rows]. They last until the next call.
  std::span<const std::byte> at(std::size_t frequency);

 private:
  template <class Real>
  void fetch(std::size_t frequency, Real* phasors);

  const Spectrum& spectrum_;
  int request_;
  Precision precision_;
  WaveModel& model_;
  const std::vector<const Component*>& components_;
  std::size_t points_;
  std::vector<std::complex<double>> source_sums_;
  /// Its buffers have huge pages, which all threads clear.
  std::unique_ptr<Device> host_;
  /// The portion of the sums that is being turned.
  Buffer<std::complex<double>> sums_;
  Buffer<std::byte> phasors_;
};

}  // namespace stencilsim::fdtd
