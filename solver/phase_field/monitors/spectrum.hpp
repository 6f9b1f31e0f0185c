#pragma once

#include <memory>
#include <vector>

#include "kernels/dispatch.hpp"
#include "kernels/rules/phase_field_patterns.hpp"
#include "kernels/transforms/mode_basis.hpp"
#include "solver/geometry/mesh.hpp"

namespace stencilsim::phase_field {

ModeBox mode_box(const Mesh& mesh);

/// The width of a ring, which in 3D is a shell: the lowest wave number of any axis. That is 2π/L along a
/// periodic one, and π/L between walls.
double ring_width(const Mesh& mesh);
/// The number of rings that hold every wave vector.
double ring_count(const Mesh& mesh);

/// The squared amplitudes of a field's Fourier modes, or between walls of its cosine modes, summed over rings
/// of |k|. The host does the work if the grid is not wholly on one device, or leaves no room there.
class Spectrum {
 public:
  Spectrum(const Grid& grid, const Mesh& mesh, Laplacian laplacian);

  template <class Real>
  std::vector<rules::PowerSums> rings_of(const rules::InDomain<Real>& c, double mean) {
    const Rows own = grid_.slab().own;
    Samples<double> samples{samples_.data(), sample_pitch_, mode_box(mesh_)};
    // If ranks share the grid, shared_fourier() reorders the rows later, once each rank has whole columns.
    if (!fourier_) samples.axes.walled[1] = samples.axes.walled[2] = false;
    for_each(grid_.device(), {mesh_.x().cells, own.count},
             rules::PackDeviation<Real>{c, mean, samples, own.first});
    return sum_rings();
  }

 private:
  [[nodiscard]] Device& worker() const { return host_ ? *host_ : grid_.device(); }
  std::vector<rules::PowerSums> sum_rings();
  void sum_parts(double* spectrum, int pitch, int first_column, int columns);

  const Grid& grid_;
  Mesh mesh_;
  /// The launch's extent: the parts of each ring by the number of rings.
  Extent work_;
  std::unique_ptr<Device> host_;
  /// Null if ranks share the grid.
  std::unique_ptr<Fourier<double>> fourier_;
  int sample_pitch_;
  Buffer<double> samples_;
  Buffer<double> spectrum_;
  Buffer<rules::PowerSums> sums_;
  Untangler<double> untangler_;
  /// The eigenvalues of −∇² along each axis.
  std::array<Buffer<double>, 3> eigenvalues_;
};

}  // namespace stencilsim::phase_field
