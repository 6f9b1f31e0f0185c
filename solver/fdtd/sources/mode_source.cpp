// A guided mode, launched one way: the grid ahead of the line holds it as total field, and the grid behind
// does not.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/sources/mode_solver.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr int max_order = 100;
/// A mode that has decayed less than to this at an end of the line is cut off.
constexpr double small_tail = 0.1;

/// The main points of a line, with the equation that a mode obeys on them.
class Guide {
 public:
  Guide(const Section& section, const Space& space, double frequency)
      : space_(space),
        axis_(section.normal),
        line_(space.grid.lines[1 - axis_]),
        frequency_(frequency),
        omega_(2 / space.clock.step * std::sin(std::numbers::pi * frequency * space.clock.step)) {
    const double offset = offset_of(space.main().lattice[0]);
    across_ = static_cast<int>(std::floor(section.position - offset + 0.5));
    first_ = static_cast<int>(std::ceil(section.span.low - offset));
    count_ = std::min(line_.points(), static_cast<int>(std::floor(section.span.high - offset)) + 1 - first_);
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] double spacing() const { return line_.axis.spacing; }
  [[nodiscard]] double spacing_along() const { return space_.mesh().axes[axis_].spacing; }
  [[nodiscard]] int across() const { return across_; }
  /// The grid's own angular frequency.
  [[nodiscard]] double omega() const { return omega_; }
  [[nodiscard]] Spot main(int i) const { return space_.spot(space_.main(), axis_, across_, first_ + i); }
  /// Behind a wave that goes this way.
  [[nodiscard]] Spot partner(int i, int heading) const {
    return space_.spot(space_.polarization->partner(axis_), axis_,
                       space_.polarization->partner_index(across_, heading > 0 ? 0 : 1), first_ + i);
  }
  [[nodiscard]] double share(int i) const {
    return line_.live_share(wrapped(first_ + i, line_.points()), space_.main().lattice[0]);
  }

  /// 1/ε or 1/μ; 0 for an E in metal.
  [[nodiscard]] double compliance(const Spot& spot) const {
    return spot.component->is_electric && space_.materials.is_metal(space_.medium(spot).label)
               ? 0
               : 1 / space_.inertia(spot, frequency_);
  }

  /// K² of a plane wave in the material at a point.
  [[nodiscard]] double light_line(int i) const {
    const Medium medium = space_.medium(main(i));
    if (space_.materials.is_metal(medium.label)) return 0;
    return std::pow(omega_ / space_.vacuum.speed, 2) * medium.mu *
           medium.permittivity(frequency_, space_.vacuum).real();
  }

  /// Whether a mode must have faded at this end (0 or 1), since no wall holds it.
  [[nodiscard]] bool is_open(int end) const {
    const int last = line_.axis.cells - (space_.polarization->is_tm() ? 0 : 1);
    if (line_.axis.periodic) return count_ < line_.points();
    return (end == 0 ? first_ > 0 : first_ + count_ - 1 < last) || line_.walls[end] == Wall::pml;
  }

  [[nodiscard]] CrossSection cross_section(int heading) const {
    CrossSection section{.is_ring = line_.axis.periodic && count_ == line_.points()};
    for (int i = 0; i <= count_; ++i) section.links.push_back(link(i));
    for (int i = 0; i < count_; ++i) {
      const double own = compliance(main(i));
      section.potentials.push_back(own == 0 ? 0 : share(i) * omega_ * omega_ / own);
      section.weights.push_back(own == 0 ? 0 : share(i) * compliance(partner(i, heading)));
    }
    return section;
  }

 private:
  /// Before point i. A magnetic wall holds Hz at 0 half a cell away, which doubles the link.
  [[nodiscard]] double link(int i) const {
    const Component& between = space_.polarization->partner(1 - axis_);
    const Spot spot = space_.spot(between, axis_, across_, space_.polarization->partner_index(first_ + i, 0));
    const double share = line_.live_share(axis_ == 0 ? spot.y : spot.x, between.lattice[1 - axis_]);
    return share == 0 ? 0 : compliance(spot) / share / std::pow(line_.axis.spacing, 2);
  }

  const Space& space_;
  int axis_;
  const YeeLine& line_;
  double frequency_;
  double omega_;
  int across_;
  int first_;
  int count_;
};

Mode find_mode(const Value& keys, const Guide& guide, const CrossSection& section, Diagnostics& diagnostics) {
  double top = 0;
  double cladding = 0;
  for (int i = 0; i < guide.count(); ++i) top = std::max(top, guide.light_line(i));
  const std::array ends{0, guide.count() - 1};
  for (int end = 0; end < 2; ++end)
    cladding = std::max(cladding, guide.is_open(end) ? guide.light_line(ends[end]) : 0);
  const auto order = static_cast<int>(keys["order"].integer());
  std::vector<Mode> modes = top > 0 ? solve_modes(section, top, order + 1) : std::vector<Mode>{};
  // A metal's staircase also holds waves only a few cells long, which are no modes of the guide.
  const double shortest =
      std::min(std::pow(2 / guide.spacing_along(), 2), std::max(1.001 * top, std::pow(guide.spacing(), -2)));
  std::erase_if(modes, [&](const Mode& mode) {
    return mode.wavenumber_squared <= cladding || mode.wavenumber_squared >= shortest;
  });
  if (std::ssize(modes) <= order) {
    keys.fail(fmt::format("finds no guided mode of order {}: at this frequency the cross-section guides {}. "
                          "The line must cross "
                          "the guide, and reach well into the cladding",
                          order, modes.size()));
  }
  for (int end = 0; end < 2; ++end) {
    // The solver holds the mode at 0 one point further out, so its slope there tells what is missing.
    const double decay_per_cell =
        std::sqrt(modes[order].wavenumber_squared - guide.light_line(ends[end])) * guide.spacing();
    if (guide.is_open(end) &&
        std::abs(modes[order].profile[ends[end]]) > small_tail * 2 * std::sinh(decay_per_cell)) {
      keys.warn(diagnostics, "cuts off the tails of its mode; make the line longer");
      break;
    }
  }
  return modes[order];
}

void place_mode(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) {
  const Section section = read_section(keys, space.mesh());
  const std::string& direction = keys["direction"].text();
  const int axis = direction[1] == 'x' ? 0 : 1;
  const int heading = direction[0] == '+' ? 1 : -1;
  if (axis != section.normal) keys["direction"].fail("must cross the line, not run along it");
  const Axis& along_guide = space.mesh().axes[axis];
  const double frequency = source.waveform.frequency;
  const Guide guide(section, space, frequency);
  if (guide.count() < 1) keys.fail("is shorter than a cell");
  if (!along_guide.periodic && (section.position < 1 || section.position > along_guide.cells - 1))
    keys.fail("lies on the grid's side; move it inward");

  const CrossSection equation = guide.cross_section(heading);
  const Mode mode = find_mode(keys, guide, equation, diagnostics);
  const double wavenumber = std::sqrt(mode.wavenumber_squared);

  const double half_cell_phase = std::asin(wavenumber * along_guide.spacing / 2);
  double power = 0;
  for (int i = 0; i < guide.count(); ++i) power += equation.weights[i] * mode.profile[i] * mode.profile[i];
  power *= wavenumber / guide.omega() * std::cos(half_cell_phase) * space.mesh().axes[1 - axis].spacing / 2;
  if (power <= 0)
    keys.fail("has a mode whose power runs against its phase, which cannot be launched one way");

  for (int i = 0; i < guide.count(); ++i) {
    if (equation.weights[i] == 0) continue;
    const double main = mode.profile[i] / std::sqrt(power);
    const double partner = space.polarization->signs[axis] * heading * wavenumber / guide.omega() *
                           guide.compliance(guide.partner(i, heading)) * main;
    admit_wave(space, axis, heading, guide.main(i), {{{0, main}}}, guide.partner(i, heading),
               {{{1, partner}}}, source);
  }
  // The waveform is that of the main field on the user's line. The two rows of points lie before or after it.
  const double cell_time = half_cell_phase / (std::numbers::pi * frequency);
  const double lead =
      heading * (section.position - guide.across() - offset_of(space.main().lattice[0])) * cell_time;
  const double main_offset = space.polarization->is_tm() ? 0 : -0.5;
  source.signal_count = 2;
  source.signals = [=, value = source.waveform.value, dt = space.clock.step](
                       std::int64_t step, std::span<double> /*memory*/, std::span<double> values) {
    values[0] = value((static_cast<double>(step) + main_offset) * dt + lead);
    values[1] = value((static_cast<double>(step) - 0.5 - main_offset) * dt + lead + cell_time / 2);
  };
}

}  // namespace

SourceKind mode_kind() {
  using namespace schema;
  return {variant("mode",
                  section_keys() +
                      Keys{required("direction", choice({"+x", "-x", "+y", "-y"}),
                                    "where it goes: +x, -x, +y or -y"),
                           with_default("order", integer(0, max_order), "0", "0 is the fundamental")},
                  "a guided mode of that cross-section, launched one way"),
          place_mode};
}

}  // namespace stencilsim::fdtd
