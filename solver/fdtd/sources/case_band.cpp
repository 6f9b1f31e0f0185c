#include <algorithm>
#include <cmath>

#include "solver/fdtd/grid/band.hpp"
#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/sources/waveform.hpp"

namespace stencilsim::fdtd {
namespace {

/// This resolution sets the band if no source has a spectrum.
constexpr double usual_cells_per_wavelength = 20;

Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

template <class Visit>
void for_sound_items(const Value& list, const Visit& visit) {
  if (list.kind() == Value::Kind::failed) return;
  for (const Value& item : list.items()) Diagnostics().attempt([&] { visit(item); });
}

Band band_of_sources(const Value& sources, const Vacuum& vacuum, const Mesh& mesh) {
  const double cell_time = std::min(mesh.x().spacing, mesh.y().spacing) / vacuum.speed;
  Interval covered{HUGE_VAL, 0};
  Interval centrals = covered;
  for_sound_items(sources, [&](const Value& source) {
    if (const std::optional<Band> band = read_waveform_band(source["waveform"], vacuum, cell_time)) {
      covered = hull(covered, *band);
      centrals = hull(centrals, {band->central, band->central});
    }
  });
  if (covered.high > 0) return {covered, centrals.low * std::sqrt(centrals.high / centrals.low)};
  const double usual = 1 / (usual_cells_per_wavelength * cell_time);
  return {{usual, usual}, usual};
}

}  // namespace

Band read_case_band(const Value& root, const Vacuum& vacuum, const Mesh& mesh) {
  const Band excited = band_of_sources(root["sources"], vacuum, mesh);
  Interval all = excited;
  for_sound_items(root["monitors"], [&](const Value& monitor) {
    if (monitor["type"].is("resonances")) {
      // A search may begin at 0, but finds nothing far from what the sources cover.
      for (const double end : monitor["band"].pair()) {
        const double reached = std::clamp(end, excited.low / 1.25, excited.high * 1.25);
        all = hull(all, {reached, reached});
      }
    } else if (std::ranges::count(monitor.items(), "frequencies", &Value::key) > 0) {
      for (const double frequency : read_frequencies(monitor, vacuum.speed).values)
        all = hull(all, {frequency, frequency});
    }
  });
  return {all, excited.central};
}

double third_harmonic_of_sources(const Value& root, const Vacuum& vacuum, const Mesh& mesh) {
  return 3 * band_of_sources(root["sources"], vacuum, mesh).high;
}

}  // namespace stencilsim::fdtd
