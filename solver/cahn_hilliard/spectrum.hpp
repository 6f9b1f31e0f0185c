#pragma once

#include <memory>
#include <vector>

#include "kernels/dispatch.hpp"
#include "kernels/rules/cahn_hilliard_patterns.hpp"
#include "kernels/transforms/fourier.hpp"
#include "solver/case/mesh.hpp"

namespace stencilsim::cahn_hilliard {

/// The width of a ring: 2π over the grid's longer side.
double ring_width(const Mesh& mesh);
/// Enough to hold every wave vector.
double ring_count(const Mesh& mesh);

/// |FFT|² of a field, summed over rings on the device.
class Spectrum {
 public:
  Spectrum(Device& device, const Mesh& mesh);

  template <class Real>
  std::vector<rules::PowerSums> rings_of(const rules::InDomain<Real>& c, double mean) {
    for_each(device_, mesh_.extent(),
             rules::PackDeviation<Real>{c, mean, fourier_->sample_pitch(), samples_.data()});
    return sum_rings();
  }

 private:
  std::vector<rules::PowerSums> sum_rings();

  Device& device_;
  Mesh mesh_;
  Extent work_;
  std::unique_ptr<Fourier<double>> fourier_;
  Buffer<double> samples_;
  Buffer<double> spectrum_;
  Buffer<rules::PowerSums> sums_;
};

}  // namespace stencilsim::cahn_hilliard
