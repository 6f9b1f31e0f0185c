// How the Yee grid lies in the grid that an engine steps. Without a Bloch phase they are the same, but for
// padding.
//
// With a Bloch phase, the real and the imaginary parts obey the same real equations, and meet only at the
// seams. So they lie side by side in one real grid, with margins that hold the neighbouring periods. Each
// step spoils one more cell of a margin, and at fixed steps it is refilled. The results thus do not depend on
// how an engine groups its steps.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <vector>

#include "kernels/core/slab.hpp"
#include "kernels/core/team.hpp"
#include "kernels/core/turned_copies.hpp"
#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

enum class Part : std::uint8_t { real, imaginary };

struct OutputField {
  const Component* component;
  Part part;
};

/// What an index of OutputSpec::fields stands for: the components, and then their imaginary parts.
inline OutputField output_field(const Space& space, int index) {
  const auto& components = space.polarization->components;
  return {&components[index % components.size()],
          index < std::ssize(components) ? Part::real : Part::imaginary};
}

struct BlochAxis {
  int points;
  int margin = 0;
  int parts = 1;
  /// The number of dead cells behind a wall. They have the last point's materials, and stay 0.
  int padding = 0;

  /// The cells of one part that hold a point, margins included.
  [[nodiscard]] int span() const { return points + 2 * margin; }
  /// The distance from the real part to the imaginary part.
  [[nodiscard]] int pitch() const { return span() + padding; }
  [[nodiscard]] bool is_padding(int stored) const { return wrapped(stored, pitch()) >= span(); }
  [[nodiscard]] int size() const { return parts * pitch(); }

  /// The Yee grid's index that a stored one holds, and from which period.
  [[nodiscard]] int point(int stored) const { return wrapped(unwrapped(stored), points); }
  [[nodiscard]] int period(int stored) const { return (unwrapped(stored) - point(stored)) / points; }
  /// The stored index of a point's real part. Monitors may look one point into a margin.
  [[nodiscard]] int stored(int point, int period = 0) const {
    return margin == 0 ? point : margin + point + period * points;
  }

 private:
  [[nodiscard]] int unwrapped(int stored) const {
    return std::min(wrapped(stored, pitch()), span() - 1) - margin;
  }
};

class BlochLayout {
 public:
  explicit BlochLayout(const YeeGrid& grid);

  [[nodiscard]] const BlochAxis& axis(int index) const { return axes_[index]; }
  [[nodiscard]] const BlochAxis& x() const { return axes_[0]; }
  [[nodiscard]] const BlochAxis& y() const { return axes_[1]; }
  [[nodiscard]] Extent extent() const { return {x().size(), y().size()}; }
  [[nodiscard]] int count() const { return x().parts; }
  /// The stored rows of the Yee grid, with up to `width` rows of each margin.
  [[nodiscard]] Rows rows_with_margins(int width) const {
    const int rows = std::min(width, y().margin);
    return {y().margin - rows, y().points + 2 * rows};
  }
  /// How a rank refills its margins. Without a Bloch phase the interval is 0.
  [[nodiscard]] TurnedCopies copies(const Slab& slab) const;

  /// A rank's part of the stored rows.
  [[nodiscard]] Slab slab_for(const Team& team) const;
  /// The rows of the Yee grid that are a slab's own.
  [[nodiscard]] Rows own_points(const Slab& slab) const {
    return {slab.own.first - y().margin, slab.own.count};
  }

  /// The stored cells that change, and by how much, if the field at a point changes by `change`.
  [[nodiscard]] std::vector<WeightedPoint> spread(const YeePoint& point, std::complex<double> change) const;

 private:
  Bloch bloch_;
  std::array<BlochAxis, 2> axes_;
  int refill_interval_ = 0;
};

}  // namespace stencilsim::fdtd
