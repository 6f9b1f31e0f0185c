// Plane waves in flat layers, with all their reflections. They solve the grid's own difference equations, so
// they leak nothing from a TF/SF box, and are reciprocal to the fields of a run.
#pragma once

#include <complex>
#include <optional>
#include <vector>

#include "solver/fdtd/space/layer_stack.hpp"

namespace stencilsim::fdtd {

struct StackWave {
  /// The incident wave's true |k|, and its phase from one main point to the next along x and y.
  double wavenumber;
  Point phase_steps;
  /// The incident wave's main field over its partner.
  double ratio;
  /// The incident intensity, for a main field of 1.
  double intensity;
  int first_row;
  /// The phasors in column 0, by Component::field and by the component's own row. The incident main field is
  /// 1 at the main point (0, 0).
  std::array<std::vector<std::complex<double>>, 3> profiles;

  [[nodiscard]] std::complex<double> in_row(const Component& component, int y) const {
    return profiles[component.field][y - first_row];
  }
  /// Fills in the factors from column 0 to the columns from `first` on.
  void column_factors(int first, std::span<std::complex<double>> factors) const;
};

/// The layers at one frequency.
class StackOptics {
 public:
  StackOptics(const LayerStack& stack, double frequency, const Space& space);

  /// The wave that arrives along a unit vector, which may lie along x only if the stack is uniform. There is
  /// none if its half-space has losses, or carries no wave of this frequency.
  [[nodiscard]] std::optional<StackWave> wave(Point heading) const;
  /// About the time that light takes to cross those layers in which it travels.
  [[nodiscard]] double crossing_time() const;

 private:
  /// The values of a StackRow. `inertia` is that of the main field, and 0 where that field is held.
  struct Values {
    std::complex<double> inertia;
    std::array<std::complex<double>, 2> partners;
    std::complex<double> shared;
  };

  [[nodiscard]] const Values& row(int index) const;
  /// The main field in each row and in one beyond the last, for an incident wave that is 1 in the row where
  /// it enters. `along` is Kx.
  [[nodiscard]] std::vector<std::complex<double>> main_field(double along, double phase_step) const;

  const LayerStack& stack_;
  const Space& space_;
  double omega_;
  std::vector<Values> kinds_;
};

}  // namespace stencilsim::fdtd
