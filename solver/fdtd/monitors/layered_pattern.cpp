#include "solver/fdtd/monitors/layered_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/core/parallel.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {

Box main_points_in(const Box& box, const Space& space) {
  const double offset = offset_of(space.main().lattice[0]);
  Box points = box;
  for (Interval& side : points) {
    side.low = std::ceil(side.low - offset);
    side.high = std::max(side.low, std::floor(side.high - offset));
  }
  return points;
}

LayeredPattern::LayeredPattern(const Value& monitor, const Box& box, const Surface& surface,
                               const Space& space)
    : stack_(monitor, main_points_in(box, space), {true, true}, space),
      surface_(surface),
      reader_(surface, space),
      radiates_along_layers_(!space.polarization->is_tm() &&
                             std::ranges::any_of(stack_.kinds(), [](const StackRow& row) {
                               return row.partners[1].terms.empty();
                             })) {
  int open_sides = 0;
  for (const double way : {1, -1}) {
    const StackRow& half_space = stack_.entrance({0, way});
    if (half_space.has_losses() || half_space.is_perfect_conductor()) continue;
    ++open_sides;
    if (!half_space.is_isotropic(space)) {
      monitor.fail(fmt::format("looks into {}, which is not uniform and isotropic at that edge of its box",
                               in_quotes(half_space.material)));
    }
  }
  if (open_sides == 0) {
    monitor.fail("needs a half-space without losses at the top or the bottom of its box: no wave goes on for "
                 "ever in a conductor, or in a material that absorbs");
  }
}

double LayeredPattern::intensity(const Surface::Phasors& phasors, const StackOptics& optics,
                                 Point toward) const {
  const std::optional<StackWave> wave = optics.wave({-toward[0], -toward[1]});
  if (!wave) return 0;
  const Surface::Phasors arriving = reader_.phasors(*wave);
  std::complex<double> overlap;
  for (std::size_t i = 0; i < arriving.main.size(); ++i) {
    overlap += (arriving.main[i] * phasors.partner[i] - phasors.main[i] * arriving.partner[i]) *
               surface_.elements()[i].length;
  }
  return wave->wavenumber * std::norm(overlap) / (32 * std::numbers::pi * wave->intensity);
}

std::vector<double> LayeredPattern::intensities(const Surface::Phasors& phasors, double frequency,
                                                const std::vector<double>& angles, const Space& space) const {
  // The sine of an angle that stands for the limit along the layers.
  constexpr double grazing = 1e-4;
  const StackOptics optics(stack_, frequency, space);
  std::vector<double> all(angles.size());
  parallel_for(space.materials.options().threads, static_cast<int>(angles.size()), [&](int i) {
    const Point toward = direction(angles[i]);
    if (toward[1] != 0 || stack_.is_uniform()) {
      all[i] = intensity(phasors, optics, toward);
    } else if (radiates_along_layers_) {
      const double along = toward[0] * std::sqrt(1 - grazing * grazing);
      all[i] = std::max(intensity(phasors, optics, {along, grazing}),
                        intensity(phasors, optics, {along, -grazing}));
    }
  });
  return all;
}

}  // namespace stencilsim::fdtd
