#pragma once

#include <optional>
#include <vector>

#include "solver/fdtd/monitors/surface.hpp"
#include "solver/fdtd/space/stack_optics.hpp"

namespace stencilsim::fdtd {

/// Reads plane waves in layers on a Surface, from the same points and with the same weights as a run's
/// fields.
class SurfaceReader {
 public:
  /// With a `region`, in indices of main points, the waves are 0 outside it.
  SurfaceReader(const Surface& surface, const Space& space, const std::optional<Box>& region = {});

  [[nodiscard]] Surface::Phasors phasors(const StackWave& wave, double amplitude = 1) const;

 private:
  struct Tap {
    std::size_t element;
    const Component* component;
    int x;
    int y;
    double weight;
  };

  std::size_t elements_;
  /// The taps of the main field, and those of its partners.
  std::array<std::vector<Tap>, 2> taps_;
  int first_column_;
  int last_column_;
};

}  // namespace stencilsim::fdtd
