#include "solver/fdtd/stepping/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

/// The largest field, at a main point, and the largest in the absorber. An H counts with the vacuum's
/// impedance.
struct Peak {
  double size = 0;
  int x = 0;
  int y = 0;
  double in_absorber = 0;

  /// The larger of two peaks. A tie goes to the first in the order of the rows, however the rows are shared.
  static Peak of_both(const Peak& a, const Peak& b) {
    Peak larger = std::tuple(b.size, -b.y, -b.x) > std::tuple(a.size, -a.y, -a.x) ? b : a;
    larger.in_absorber = std::max(a.in_absorber, b.in_absorber);
    return larger;
  }
};

Point place_of(int x, int y, const Space& space) { return space.position({&space.main(), x, y}); }

template <class Real>
Peak find_peak(const Space& space, Fields& fields) {
  constexpr int band_rows = 64;
  const int width = space.mesh().x().cells;
  const Rows own = fields.own_rows() & Rows{0, space.mesh().y().cells};
  const Buffer<Real> band(fields.grid().device(), std::int64_t{width} * band_rows);
  Peak peak;
  for (int first = own.first; first < own.end(); first += band_rows) {
    const Window window{0, first, 1, {width, std::min(band_rows, own.end() - first)}};
    for (const Component& component : space.polarization->components) {
      for (int part = 0; part < BlochLayout(space.grid).count(); ++part) {
        fields.pack(component, static_cast<Part>(part), window, reinterpret_cast<std::byte*>(band.data()));
        const std::vector<Real> values = band.to_host();
        for (std::int64_t i = 0; i < window.points.cells(); ++i) {
          const auto x = static_cast<int>(i % width);
          const auto y = static_cast<int>(first + i / width);
          const double size = std::abs(values[i]) * space.as_electric(component);
          peak =
              Peak::of_both(peak, {size, x, y, space.grid.is_in_absorber(place_of(x, y, space)) ? size : 0});
        }
      }
    }
  }
  return fields.grid().team().combined(peak, Peak::of_both);
}

/// The material whose surface passes within two cells of a main point, or null. Metals and materials with
/// poles come first.
const Material* surface_near(int x, int y, const Space& space) {
  constexpr int reach = 2;
  const auto rank = [&](const Medium& medium) {
    return std::tuple(space.materials.is_metal(medium.label), medium.material->poles.size(), medium.epsilon);
  };
  const Medium here = space.medium({&space.main(), x, y});
  Medium foremost = here;
  bool is_uniform = true;
  for (int j = y - reach; j <= y + reach; ++j) {
    for (int i = x - reach; i <= x + reach; ++i) {
      const Medium medium = space.medium(space.point(space.main(), 0, i, j));
      is_uniform = is_uniform && medium.label == here.label;
      if (rank(medium) > rank(foremost)) foremost = medium;
    }
  }
  return is_uniform ? nullptr : foremost.material;
}

/// What makes a passive structure unstable at a main point.
std::string instability_at(int x, int y, bool reaches_absorber, const Space& space) {
  const std::vector<Material>& materials = space.materials.materials();
  if (const auto defocusing = std::ranges::min_element(materials, {}, &Material::chi3);
      defocusing->chi3() < 0) {
    return fmt::format(
        "The likely cause is the negative chi3 of {}: where chi3 * |E|^2 falls below -epsilon / 6, waves "
        "outrun the step, and below -epsilon / 3 no field solves the equations. Lower the amplitudes",
        in_quotes(defocusing->name));
  }
  if (space.materials.is_nonlinear() && !space.grid.is_in_absorber(place_of(x, y, space))) {
    return "The likely cause is that chi3 * |E|^2 is not small beside epsilon, so that waves steepen until "
           "no grid resolves them: lower chi3 or the amplitudes";
  }
  const Material* surface = surface_near(x, y, space);
  if (space.grid.is_in_absorber(place_of(x, y, space))) {
    return surface != nullptr
               ? fmt::format("The absorber amplifies a wave on the surface of {} within it: raise pml.cells, "
                             "or end that shape before the absorber",
                             in_quotes(surface->name))
               : "The absorber amplifies a wave within it: raise pml.cells, and keep bodies clear of it";
  }
  if (reaches_absorber) {
    return "The absorber amplifies the tail of a wave that is bound there: raise pml.cells, or leave more "
           "room before the absorber";
  }
  if (surface != nullptr) {
    return fmt::format("The scheme is unstable at the surface of {}: lower time.courant, or try 'smoothing: "
                       "false'",
                       in_quotes(surface->name));
  }
  return fmt::format("The step is unstable in {}: lower time.courant",
                     in_quotes(space.medium({&space.main(), x, y}).material->name));
}

}  // namespace

BlowUp diagnose_growth(double time, const Space& space, Fields& fields, Precision precision) {
  // The absorber's amplification goes with the square of the tail, so a fainter tail could not be noticed.
  constexpr double faint_tail = 1e-3;
  const Peak peak =
      precision == Precision::float32 ? find_peak<float>(space, fields) : find_peak<double>(space, fields);
  return {time, place_of(peak.x, peak.y, space),
          "Its energy grows without a source to explain it, and the field is largest there. " +
              instability_at(peak.x, peak.y, peak.in_absorber > faint_tail * peak.size, space)};
}

BlowUp diagnose_overflow(double time, const Fault& fault, double supply, const Space& space,
                         Precision precision) {
  // Signals and intermediate values may be this much larger than the field.
  constexpr double headroom = 1e8;
  const BlochLayout layout(space.grid);
  const int x = layout.x().point(fault.x);
  const int y = layout.y().point(fault.y);
  const bool is_single = precision == Precision::float32;
  const double largest = is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  const double field = std::sqrt(2 * supply / (space.vacuum.permittivity() * space.mesh().cell_area()));
  if (field < largest / headroom) return {time, place_of(x, y, space), instability_at(x, y, false, space)};
  return {
      time, place_of(x, y, space),
      fmt::format("The sources drive a field that is too large for this precision: lower their amplitudes{}",
                  is_single ? ", or set 'precision: float64'" : "")};
}

}  // namespace stencilsim::fdtd
