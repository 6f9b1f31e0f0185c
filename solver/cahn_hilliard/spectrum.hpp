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

/// |FFT|² of a field, summed over rings. The host does that for a grid that is not whole on its device, or
/// leaves no room there.
class Spectrum {
 public:
  Spectrum(const Grid& grid, const Mesh& mesh);

  template <class Real>
  std::vector<rules::PowerSums> rings_of(const rules::InDomain<Real>& c, double mean) {
    const Rows own = grid_.slab().own;
    for_each(grid_.device(), {mesh_.x().cells, own.count},
             rules::PackDeviation<Real>{c, mean, sample_pitch_, samples_.data(), own.first});
    return sum_rings();
  }

 private:
  [[nodiscard]] Device& worker() const { return host_ ? *host_ : grid_.device(); }
  std::vector<rules::PowerSums> sum_rings();
  void sum_parts(const double* spectrum, int pitch, int first_column, int end_column);

  const Grid& grid_;
  Mesh mesh_;
  /// Parts of a ring, and rings.
  Extent work_;
  std::unique_ptr<Device> host_;
  /// Null if ranks share the grid.
  std::unique_ptr<Fourier<double>> fourier_;
  int sample_pitch_;
  Buffer<double> samples_;
  Buffer<double> spectrum_;
  Buffer<rules::PowerSums> sums_;
};

}  // namespace stencilsim::cahn_hilliard
