#include "solver/cahn_hilliard/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stencilsim::cahn_hilliard {
namespace {

double longer_side(const Mesh& mesh) { return std::max(mesh.x().length(), mesh.y().length()); }

/// Parts of a ring, and rings.
Extent plan_work(const Device& device, const Mesh& mesh) {
  const int lines = std::min(mesh.x().cells, mesh.y().cells) / 2 + 1;
  const Extent work{std::min(lines, 32), static_cast<int>(ring_count(mesh))};
  const double sums = static_cast<double>(work.cells()) * sizeof(rules::PowerSums);
  const double arrays = 4.0 * sizeof(double) * static_cast<double>(Grid::field_size(mesh.extent()));
  device.require_memory("the spectrum of " + mesh.describe(), arrays + sums, sums);
  return work;
}

}  // namespace

double ring_width(const Mesh& mesh) { return 2 * std::numbers::pi / longer_side(mesh); }

double ring_count(const Mesh& mesh) {
  const auto highest = [&](const Axis& axis) {
    return std::floor(axis.cells / 2.0) * longer_side(mesh) / axis.length();
  };
  return std::ceil(std::hypot(highest(mesh.x()), highest(mesh.y()))) + 1;
}

Spectrum::Spectrum(Device& device, const Mesh& mesh)
    : device_(device),
      mesh_(mesh),
      work_(plan_work(device, mesh)),
      fourier_(make_fourier<double>(device, mesh.extent())),
      samples_(device, std::size_t{1} * fourier_->sample_pitch() * mesh.y().cells),
      spectrum_(device, std::size_t{1} * fourier_->spectrum_pitch() * mesh.y().cells),
      sums_(device, work_.cells()) {}

std::vector<rules::PowerSums> Spectrum::sum_rings() {
  fourier_->forward(samples_.data(), spectrum_.data());
  for_each(device_, work_,
           rules::RingSums{spectrum_.data(), fourier_->spectrum_pitch(), mesh_.extent(),
                           longer_side(mesh_) / mesh_.x().length(), longer_side(mesh_) / mesh_.y().length(),
                           work_.width, sums_.data()});
  const std::vector<rules::PowerSums> parts = sums_.to_host();
  std::vector<rules::PowerSums> rings(work_.height);
  for (std::size_t i = 0; i < parts.size(); ++i) rings[i / work_.width] += parts[i];
  return rings;
}

}  // namespace stencilsim::cahn_hilliard
