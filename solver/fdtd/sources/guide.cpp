#include "solver/fdtd/sources/guide.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/core/portable.hpp"
#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/space/crystal_limits.hpp"

namespace stencilsim::fdtd {

Guide::Guide(const Section& section, int side, const Space& space, double frequency)
    : space_(space),
      axis_(section.normal),
      side_(side),
      line_(space.grid.lines[1 - axis_]),
      frequency_(frequency),
      omega_(grid_omega(frequency, space.clock.step)) {
  const double offset = offset_of(space.main().lattice[0]);
  across_ = static_cast<int>(std::floor(section.position - offset + 0.5));
  line_offset_ = section.position - offset - across_;
  first_ = static_cast<int>(std::ceil(section.span.low - offset));
  count_ = std::min(line_.points(), static_cast<int>(std::floor(section.span.high - offset)) + 1 - first_);
}

Guide Guide::tilted(double slope) const {
  Guide other = *this;
  other.slope_ = slope;
  return other;
}

void Guide::check(const Value& keys) const {
  if (count_ < 1) keys.fail("is shorter than a cell");
  const Axis& across = space_.mesh().axes[axis_];
  const double position = across_ + offset_of(space_.main().lattice[0]) + line_offset_;
  if (!across.periodic && (position < 1 || position > across.cells - 1))
    keys.fail("lies on the grid's side; move it inward");
  refuse_turned_crystal(keys, points(), space_);
}

YeePoint Guide::main(int i, int rows_on) const {
  return space_.point(space_.main(), axis_, across_ + rows_on, first_ + i);
}

YeePoint Guide::partner(int i, int side) const {
  const Polarization& polarization = *space_.polarization;
  return space_.point(polarization.partner(axis_), axis_,
                      polarization.partner_index(across_, side > 0 ? 1 : 0), first_ + i);
}

std::vector<YeePoint> Guide::points() const {
  std::vector<YeePoint> all;
  for (int i = 0; i < count_; ++i) all.insert(all.end(), {main(i), partner(i)});
  return all;
}

double Guide::share(int i) const {
  return line_.live_share(wrapped(first_ + i, line_.points()), space_.main().lattice[0]);
}

double Guide::weight(int i) const {
  if (compliance(main(i)) == 0) return 0;
  if (slope_ == 0) return share(i) * compliance(partner(i));
  // Beside a tilted metal wall, the main point's cell tells how much is open, and its partners only what
  // fills it.
  double sum = 0;
  double open = 0;
  for (const YeePoint& point : {partner(i, -1), partner(i, 1)}) {
    sum += transverse_compliance(point);
    open += !point.component->is_electric ? 1 : (compliance(point) == 0 ? 0 : space_.medium(point).open);
  }
  return open > 0 ? share(i) * space_.medium(main(i)).open * sum / open : 0;
}

bool Guide::is_open(int end) const {
  const int last = line_.axis.cells - (space_.polarization->is_tm() ? 0 : 1);
  if (line_.axis.periodic) return !spans_period();
  const bool is_inside = end == 0 ? first_ > 0 : first_ + count_ - 1 < last;
  return is_inside ? !is_wall(end * count_) : line_.walls[end] == Wall::pml;
}

bool Guide::is_wall(int i) const {
  return link(i) == 0 || compliance(main(i - 1)) == 0 || compliance(main(i)) == 0;
}

Interval Guide::span_within_walls() const {
  std::array limits{0, count_};
  for (const int end : {0, 1}) {
    const int inward = end == 0 ? 1 : -1;
    const int outer = end * count_;
    if (!is_open(end)) continue;
    // A cell that a wall cuts may have its middle beyond the line's end.
    if (const int beyond = first_ + outer - inward;
        !space_.polarization->is_tm() && beyond > 0 && beyond < line_.axis.cells && is_wall(outer - inward)) {
      limits[end] -= inward;
      continue;
    }
    const Label outside = space_.medium(main(end_point(end))).label;
    for (int i = outer + inward; i > 0 && i < count_ && limits[end] == outer; i += inward) {
      if (is_wall(i)) limits[end] = i;
      const Medium next = space_.medium(main(i - end));
      if (next.label != outside && !space_.materials.is_metal(next)) break;
    }
  }
  bool holds_a_guide = false;
  for (int i = limits[0]; i < limits[1]; ++i) holds_a_guide |= weight(i) != 0;
  if (!holds_a_guide) limits = {0, count_};
  const double start = first_ + offset_of(space_.main().lattice[0]);
  return {start + limits[0], start + limits[1] - 1};
}

Section within_walls(Section section, const Space& space, double frequency) {
  if (const Guide guide(section, 1, space, frequency); guide.count() > 0)
    section.span = guide.span_within_walls();
  return section;
}

bool Guide::is_uniform() const {
  for (int i = 1; i < count_; ++i) {
    if (!space_.medium(main(i)).resembles(space_.medium(main(0)))) return false;
  }
  return true;
}

double Guide::light_line(int i) const {
  Medium medium = space_.medium(main(i));
  // A wave across the line has its E along it.
  if (medium.has_crystal()) medium = space_.medium(partner(i));
  if (space_.materials.is_metal(medium)) return 0;
  return std::pow(omega_ / space_.vacuum.speed, 2) * medium.mu *
         medium.permittivity(frequency_, space_.vacuum).real();
}

std::vector<Mode> Guide::modes(int count, KnownModes* known) const {
  double top = 0;
  double cladding = 0;
  for (int i = 0; i < count_; ++i) top = std::max(top, light_line(i));
  // In a slit that is narrower than a cell, only the E across it lies in the open.
  for (int i = 0; i < count_ && top == 0; ++i) {
    if (weight(i) > 0) top = std::max(top, share(i) * omega_ * omega_ / (compliance(main(i)) * weight(i)));
  }
  if (top == 0) return {};
  for (int end = 0; end < 2; ++end)
    cladding = std::max(cladding, is_open(end) ? light_line(end_point(end)) : 0);
  // On the grid, a metal's surface also holds waves only a few cells long, which are no modes of the guide.
  const double shortest =
      std::min(std::pow(2 / spacing_across(), 2), std::max(1.001 * top, std::pow(line_.axis.spacing, -2)));
  const ModeSearch search{top, cladding, shortest, count};
  return known != nullptr ? known->solve(cross_section(), search) : solve_modes(cross_section(), search);
}

double Guide::wavenumber_squared_of(const Mode& mode) const {
  const CrossSection section = cross_section();
  double sum = 0;
  double norm = 0;
  for (int i = 0; i < count_; ++i) {
    const std::complex<double> next =
        i + 1 < count_ ? mode.profile[i + 1] : section.ring_phase * mode.profile[0];
    sum += (section.potentials[i] - section.links[i] - section.links[i + 1]) * std::norm(mode.profile[i]) +
           2 * section.links[i + 1] * (std::conj(mode.profile[i]) * next).real();
    norm += section.weights[i] * std::norm(mode.profile[i]);
  }
  return sum / norm;
}

bool Guide::cuts_off_tails(const Mode& mode) const {
  constexpr double small_tail = 0.1;
  return std::ranges::any_of(std::array{0, 1}, [&](int end) {
    // The solver holds the mode at 0 one point further out, so its slope there tells what is missing.
    const double decay_per_cell = std::sqrt(mode.wavenumber_squared - light_line(end_point(end))) * pitch();
    return is_open(end) &&
           std::abs(mode.profile[end_point(end)]) > small_tail * 2 * std::sinh(decay_per_cell);
  });
}

bool Guide::meets_strong_losses(const Mode& mode) const {
  double lossy = 0;
  double all = 0;
  for (int i = 0; i < count_; ++i) {
    const Medium medium = space_.medium(main(i));
    if (space_.materials.is_metal(medium)) continue;
    const std::complex<double> epsilon = medium.permittivity(frequency_, space_.vacuum);
    all += std::norm(mode.profile[i]);
    lossy += epsilon.imag() > std::abs(epsilon.real()) ? std::norm(mode.profile[i]) : 0;
  }
  return lossy > 0.01 * all;
}

std::optional<Mode> Guide::plane_wave(int order) const {
  const double along = 2 * std::numbers::pi * cycles_along(order);
  Mode wave{light_line(0) - ellipticity() * std::pow(differenced(along, line_.axis.spacing), 2), {}};
  const bool is_aliased = std::abs(along) * line_.axis.spacing >= std::numbers::pi;
  if (is_aliased || wave.wavenumber_squared <= 0 || wave.wavenumber() * spacing_across() >= 2)
    return std::nullopt;
  for (int i = 0; i < count_; ++i)
    wave.profile.push_back(std::polar(1.0, along * space_.position(main(i))[1 - axis_]));
  return wave;
}

double Guide::grazing_frequency(int order) const {
  return std::abs(cycles_along(order)) * omega_ / std::sqrt(light_line(0) / ellipticity());
}

double Guide::ellipticity() const {
  const Medium medium = space_.medium(partner(0));
  if (!medium.has_crystal()) return 1;
  const double along = medium.permittivity(frequency_, space_.vacuum).real();
  return along / (along - medium.epsilon + medium.epsilon_across);
}

double Guide::admittance(int i, double wavenumber) const {
  return space_.polarization->signs[axis_] * wavenumber / omega_ * compliance(partner(i));
}

double Guide::main_per_electric() const {
  return space_.polarization->is_tm() ? 1 : std::sqrt(compliance(main(0)) / compliance(partner(0)));
}

double Guide::half_cell_phase(const Mode& mode) const {
  return std::asin(mode.wavenumber() * spacing_across() / 2);
}

double Guide::power(const Mode& mode) const {
  double sum = 0;
  for (int i = 0; i < count_; ++i) sum += weight(i) * std::norm(mode.profile[i]);
  return sum * mode.wavenumber() / omega_ * std::cos(half_cell_phase(mode)) * line_.axis.spacing / 2;
}

double Guide::compliance(const YeePoint& point) const {
  return point.component->is_electric && space_.materials.is_metal(space_.medium(point))
             ? 0
             : 1 / space_.inertia(point, frequency_);
}

std::array<double, 2> Guide::compliances(const YeePoint& point) const {
  const MaterialMap& materials = space_.materials;
  const double eps0 = space_.vacuum.permittivity();
  return {(1.0 / materials.permittivity(*point.component, point.x, point.y, frequency_)).real() / eps0,
          materials.coupling(*point.component, point.x, point.y, frequency_).real() / eps0};
}

/// The directions across and along the guide are the principal axes of a smoothed interface's tensor. So one
/// row of that tensor gives either principal value.
double Guide::transverse_compliance(const YeePoint& point) const {
  if (!point.component->is_electric) return 1 / (space_.vacuum.permeability * space_.medium(point).mu);
  if (compliance(point) == 0) return 0;
  const auto [own, coupling] = compliances(point);
  return own - slope_ * coupling;
}

double Guide::longitudinal_compliance(const YeePoint& point, int i) const {
  if (!point.component->is_electric || compliance(point) == 0) return compliance(point);
  if (space_.materials.is_assigned(*point.component, point.x, point.y)) {
    // The field along an interface sees the mean of ε, which the main points hold and a split node does not.
    const auto epsilon = [&](int at) {
      return space_.medium(main(at)).permittivity(frequency_, space_.vacuum).real();
    };
    return 2 / (space_.vacuum.permittivity() * (epsilon(i - 1) + epsilon(i)));
  }
  // The guide's wall is parallel to this field, however much it cuts off the edge.
  const auto [own, coupling] = compliances(point);
  return own / space_.medium(point).open + slope_ * coupling;
}

/// A magnetic wall holds Hz at 0 half a cell away, which doubles the link.
double Guide::link(int i) const {
  const Component& between = space_.polarization->partner(1 - axis_);
  const YeePoint point =
      space_.point(between, axis_, across_, space_.polarization->partner_index(first_ + i, 0));
  const double share = line_.live_share(axis_ == 0 ? point.y : point.x, between.lattice[1 - axis_]);
  if (share == 0) return 0;
  return (slope_ == 0 ? compliance(point) : longitudinal_compliance(point, i)) / share / std::pow(pitch(), 2);
}

CrossSection Guide::cross_section() const {
  CrossSection section;
  if (spans_period()) section.ring_phase = space_.grid.bloch.phase({axis_, 1 - axis_});
  for (int i = 0; i <= count_; ++i) section.links.push_back(link(i));
  for (int i = 0; i < count_; ++i) {
    const double own = compliance(main(i));
    section.potentials.push_back(own == 0 ? 0 : share(i) * omega_ * omega_ / own);
    section.weights.push_back(weight(i));
  }
  return section;
}

double Guide::cycles_along(int order) const {
  return space_.grid.bloch.wave_vector[1 - axis_] + order / line_.axis.length();
}

}  // namespace stencilsim::fdtd
