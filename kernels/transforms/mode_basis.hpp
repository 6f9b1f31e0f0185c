#pragma once

#include <cmath>
#include <memory>
#include <numbers>
#include <vector>

#include "kernels/core/field.hpp"
#include "kernels/core/maps.hpp"
#include "kernels/transforms/fourier.hpp"
#include "kernels/transforms/mode_maps.hpp"

namespace stencilsim {

struct ModeBox : ModeAxes {
  /// For each axis, the squared ratio of the spacing along x to its own.
  std::array<double, 3> aspects = {1, 1, 1};
};

enum class Laplacian : std::uint8_t { five_point, spectral };

/// The eigenvalue of −spacing²·∇² along one axis, for its Fourier or cosine mode k.
inline double mode_eigenvalue(int k, int cells, bool walled, Laplacian laplacian) {
  const double phase = std::numbers::pi * (walled ? k : 2 * std::min(k, cells - k)) / cells;
  return std::pow(laplacian == Laplacian::spectral ? phase : 2 * std::sin(phase / 2), 2);
}

/// A buffer on the device with value(i) for each i below `count`.
template <class Function>
auto tabulate(Device& device, int count, const Function& value) {
  std::vector<decltype(value(0))> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return Buffer(device, values);
}

/// Runs Untangle on a box's spectrum, which turns Fourier amplitudes into cosine ones along the axes with
/// walls. Without walls it does nothing.
template <class Real>
class Untangler {
 public:
  Untangler(Device& device, const ModeAxes& box)
      : device_(device),
        box_(box),
        turns_{turns(box.cells[0], box.walled[0]), turns(box.cells[1], box.walled[1]),
               turns(box.cells[2], box.walled[2])},
        no_turns_(turns(box.cells[0], false)) {}

  /// `spectrum` holds `columns` values of kx, starting at `first`. `Back` undoes the untangling.
  template <bool Back>
  void run(Real* spectrum, int pitch, int first, int columns) const {
    if (std::ranges::count(box_.walled, true) == 0) return;
    const auto along = [&](int axis) {
      const int length = box_.cells[axis];
      // The turn along x belongs to the step along y.
      if (axis == 1 || length > 1) {
        for_each(
            device_, {columns, (length / 2 + 1) * box_.cells[3 - axis]},
            Untangle<Real, Back>{reinterpret_cast<Complex<Real>*>(spectrum), pitch / 2, length,
                                 axis == 1 ? 1 : box_.cells[1],
                                 (axis == 1 ? turns_[0] : no_turns_).data() + first, turns_[axis].data()});
      }
    };
    along(Back ? 2 : 1);
    along(Back ? 1 : 2);
  }

 private:
  Buffer<Complex<Real>> turns(int cells, bool walled) {
    return tabulate(device_, cells / 2 + 1, [&](int k) {
      const double angle = walled ? -std::numbers::pi * k / (2 * cells) : 0;
      return Complex<Real>{static_cast<Real>(std::cos(angle)), static_cast<Real>(std::sin(angle))};
    });
  }

  Device& device_;
  ModeAxes box_;
  std::array<Buffer<Complex<Real>>, 3> turns_;
  Buffer<Complex<Real>> no_turns_;
};

/// The eigenfunctions of the Laplacian on a rectangle or a box: waves along a periodic axis, and cosines
/// between walls.
template <class Real>
class ModeBasis {
 public:
  ModeBasis(Device& device, const ModeBox& box, Laplacian laplacian)
      : device_(device),
        box_(box),
        fourier_(make_fourier<Real>(device, box.extent(), box.cells[2])),
        samples_(device, std::size_t{1} * fourier_->sample_pitch() * box.extent().height) {
    const int width = box.cells[0];
    const auto along = [&](int axis, int k) {
      return box.aspects[axis] * mode_eigenvalue(k, box.cells[axis], box.walled[axis], laplacian);
    };
    // The second number of a column's pair belongs to the mode width − k.
    eigenvalues_x_ = tabulate(device, extent().width, [&](int x) {
      return static_cast<Real>(along(0, x % 2 == 0 ? x / 2 : width - x / 2));
    });
    eigenvalues_y_ = tabulate(device, extent().height, [&](int row) {
      return static_cast<Real>(along(1, row % box.cells[1]) + along(2, row / box.cells[1]));
    });
  }

  /// The extent of an array of amplitudes.
  [[nodiscard]] Extent extent() const { return {2 * (box_.cells[0] / 2 + 1), box_.extent().height}; }
  [[nodiscard]] std::size_t size() const {
    return std::size_t{1} * fourier_->spectrum_pitch() * extent().height;
  }
  [[nodiscard]] Modes<Real> modes() const {
    return {eigenvalues_x_.data(), eigenvalues_y_.data(), fourier_->spectrum_pitch(), box_.cells[0]};
  }

  [[nodiscard]] Samples<Real> samples() const { return {samples_.data(), fourier_->sample_pitch(), box_}; }
  /// The factor by which samples must be scaled before analyse(), since the transforms are not normalised.
  [[nodiscard]] Real normalisation() const {
    return static_cast<Real>(1 / static_cast<double>(box_.extent().cells()));
  }

  void load(const Field<Real>& field, Real offset) {
    for_each(device_, box_.extent(), LoadSamples<Real>{field.view(), offset, normalisation(), samples()});
  }
  void store(Field<Real>& field, Real offset) {
    for_each(device_, box_.extent(),
             StoreSamples<Real>{samples(), offset, field.data(), field.view().layout});
  }

  // analyse() transforms the samples to amplitudes, and synthesise() back. Each overwrites its input.
  void analyse(Buffer<Real>& amplitudes) {
    fourier_->forward(samples_.data(), amplitudes.data());
    untangle<false>(amplitudes);
  }
  void synthesise(Buffer<Real>& amplitudes) {
    untangle<true>(amplitudes);
    fourier_->inverse(amplitudes.data(), samples_.data());
  }

 private:
  template <bool Back>
  void untangle(Buffer<Real>& amplitudes) {
    untangler_.template run<Back>(amplitudes.data(), fourier_->spectrum_pitch(), 0, extent().width / 2);
  }

  Device& device_;
  ModeBox box_;
  std::unique_ptr<Fourier<Real>> fourier_;
  Buffer<Real> samples_;
  Untangler<Real> untangler_{device_, box_};
  Buffer<Real> eigenvalues_x_;
  Buffer<Real> eigenvalues_y_;
};

}  // namespace stencilsim
