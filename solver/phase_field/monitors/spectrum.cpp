#include "solver/phase_field/monitors/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/transforms/shared_fourier.hpp"

namespace stencilsim::phase_field {
namespace {

/// The period of an axis's longest mode.
double period_of(const Axis& axis) { return axis.periodic ? axis.length() : 2 * axis.length(); }
double longest_period(const Mesh& mesh) {
  return std::max({period_of(mesh.x()), period_of(mesh.y()), mesh.z ? period_of(*mesh.z) : 0});
}

rules::WaveNumbers wave_numbers(const Mesh& mesh, int a, const double* eigenvalues = nullptr) {
  const Axis& axis = mesh.axis(a);
  return {axis.cells, !axis.periodic, longest_period(mesh) / period_of(axis), eigenvalues};
}

Extent plan_work(const Mesh& mesh) {
  const int lines =
      std::min(wave_numbers(mesh, 0).count(), wave_numbers(mesh, 1).count()) * wave_numbers(mesh, 2).count();
  return {std::min(lines, mesh.z ? 256 : 32), static_cast<int>(ring_count(mesh))};
}

/// Opens the host as the device for the spectrum, or returns null if the grid's own device can do the work.
std::unique_ptr<Device> host_for(const Grid& grid, const Mesh& mesh, Extent work) {
  const Device& device = grid.device();
  const double sums = static_cast<double>(work.cells()) * sizeof(rules::PowerSums);
  const double array = sizeof(double) * static_cast<double>(Grid::field_size(grid.stored_extent()));
  // Beside the samples and the spectrum, cuFFT has its work area, and ranks have their messages.
  const double bytes = sums + 4 * array;
  const bool is_for_host =
      grid.team().size() > 1 || grid.memory() == Memory::host || device.must_stream(bytes);
  device.require_memory("the spectrum of " + mesh.describe(), is_for_host ? 0 : bytes,
                        sums + (is_for_host ? (grid.team().size() > 1 ? 3 : 2) * array : 0));
  return is_for_host ? open_device(DeviceKind::cpu, {.threads = device.options().threads}) : nullptr;
}

}  // namespace

ModeBox mode_box(const Mesh& mesh) {
  ModeBox box{};
  for (int a = 0; a < 3; ++a) {
    box.cells[a] = mesh.axis(a).cells;
    box.walled[a] = !mesh.axis(a).periodic;
    box.aspects[a] = mesh.aspect(a);
  }
  return box;
}

double ring_width(const Mesh& mesh) { return 2 * std::numbers::pi / longest_period(mesh); }

double ring_count(const Mesh& mesh) {
  const auto highest = [&](int a) {
    return (wave_numbers(mesh, a).count() - 1) * wave_numbers(mesh, a).unit;
  };
  return std::ceil(std::hypot(std::hypot(highest(0), highest(1)), highest(2))) + 1;
}

Spectrum::Spectrum(const Grid& grid, const Mesh& mesh, Laplacian laplacian)
    : grid_(grid),
      mesh_(mesh),
      work_(plan_work(mesh)),
      host_(host_for(grid, mesh, work_)),
      fourier_(grid.team().size() == 1 ? make_fourier<double>(worker(), mesh.extent(), mesh.axis(2).cells)
                                       : nullptr),
      sample_pitch_(fourier_ ? fourier_->sample_pitch() : mesh.x().cells),
      samples_(grid.device(), std::size_t{1} * sample_pitch_ * grid.slab().own.count,
               host_ ? Memory::host : Memory::device),
      spectrum_(worker(), fourier_ ? std::size_t{1} * fourier_->spectrum_pitch() * mesh.extent().height : 0),
      sums_(worker(), work_.cells()),
      untangler_(worker(), mode_box(mesh)) {
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = mesh.axis(a);
    eigenvalues_[a] = tabulate(worker(), wave_numbers(mesh, a).count(), [&](int k) {
      return mode_eigenvalue(k, axis.cells, !axis.periodic, laplacian) / axis.spacing / axis.spacing;
    });
  }
}

void Spectrum::sum_parts(double* spectrum, int pitch, int first_column, int columns) {
  untangler_.run<false>(spectrum, pitch, first_column, columns);
  for_each(worker(), work_,
           rules::RingSums{spectrum, pitch, first_column, first_column + columns,
                           wave_numbers(mesh_, 0, eigenvalues_[0].data()),
                           wave_numbers(mesh_, 1, eigenvalues_[1].data()),
                           wave_numbers(mesh_, 2, eigenvalues_[2].data()), work_.width, sums_.data()});
}

std::vector<rules::PowerSums> Spectrum::sum_rings() {
  if (host_) grid_.device().wait();
  if (fourier_) {
    fourier_->forward(samples_.data(), spectrum_.data());
    sum_parts(spectrum_.data(), fourier_->spectrum_pitch(), 0, mesh_.x().cells / 2 + 1);
  } else {
    SpectrumColumns own =
        shared_fourier(grid_.team(), mode_box(mesh_), {samples_.data(), samples_.size()}, sample_pitch_);
    sum_parts(own.values.data(), 2 * own.count, own.first, own.count);
  }
  std::vector<rules::PowerSums> rings(work_.height);
  // Only the leading rank gets the sums, since only it writes the table.
  grid_.team().gather<rules::PowerSums>(sums_.to_host(), [&](std::span<const rules::PowerSums> parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) rings[i / work_.width] += parts[i];
  });
  return rings;
}

}  // namespace stencilsim::phase_field
