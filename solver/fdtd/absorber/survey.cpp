#include "solver/fdtd/absorber/survey.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/absorber/tempering.hpp"

namespace stencilsim::fdtd {
namespace {

/// Even a faint contrast can bind a wave.
bool is_same(const Medium& a, const Medium& b) {
  return a.resembles(b) && std::abs(a.epsilon - b.epsilon) <= 1e-6 * a.epsilon;
}

}  // namespace

Survey::Survey(const MaterialMap& map, const YeeGrid& grid) : map_(map), grid_(grid) {
  const bool has_conductor = std::ranges::any_of(map.materials(), &Material::is_perfect_conductor);
  for (const Component& component : map.options().polarization->components) {
    if (component.is_electric || has_conductor || differ_in_mu(map.materials()))
      components_.push_back(component);
  }
  const bool is_empty = map.materials().size() == 1 && !map.materials().front().graded;
  // A coarse look finds most bodies at once.
  for (const int axis : {0, 1})
    is_extruded_[axis] = is_empty || (is_constant_along(axis, 16) && is_constant_along(axis, 1));
}

Medium Survey::at(const Component& component, int axis, int index, int row) const {
  return axis == 0 ? map_.at(component, index, row) : map_.at(component, row, index);
}

Survey::Run Survey::live(const Component& component, int axis) const {
  const YeeLine& line = grid_.lines[axis];
  if (line.axis.periodic || component.lattice[axis] == Stagger::midpoint) return {0, line.axis.cells - 1};
  return {line.walls[0] == Wall::pmc ? 0 : 1, line.axis.cells - (line.walls[1] == Wall::pmc ? 0 : 1)};
}

Survey::Run Survey::absorbing(const Component& component, int axis, int side) const {
  const auto [first, last] = live(component, axis);
  // A surface may lie on the face itself, and mix into the cells there.
  const YeeLine& line = grid_.lines[axis];
  const double offset = offset_of(component.lattice[axis]);
  const double reach = line.thickness - 0.5;
  if (side == 0) return {first, std::clamp(static_cast<int>(std::floor(reach - offset)), first, last)};
  return {std::clamp(static_cast<int>(std::ceil(line.axis.cells - reach - offset)), first, last), last};
}

bool Survey::is_constant(const Component& component, int axis, Run run, int row, int stride) const {
  const Medium first = at(component, axis, run.first, row);
  for (int index = run.first + stride; index <= run.last; index += stride) {
    if (!is_same(first, at(component, axis, index, row))) return false;
  }
  return true;
}

bool Survey::is_constant_along(int axis, int stride) const {
  std::atomic<bool> changes = false;
  for (const Component& component : components_) {
    const Run rows = live(component, 1 - axis);
    parallel_for(map_.options().threads, (rows.last - rows.first + stride) / stride, [&](int i) {
      if (!changes && !is_constant(component, axis, live(component, axis), rows.first + i * stride, stride))
        changes = true;
    });
  }
  return !changes;
}

bool Survey::has_resonant_poles() const {
  return std::ranges::any_of(map_.materials(), [](const Material& material) {
    return std::ranges::any_of(material.poles, [](const Pole& pole) { return pole.inertia > 0; });
  });
}

bool Survey::is_stepped_one_way(int axis) const {
  if (!is_extruded(1 - axis) || has_resonant_poles() || differ_in_mu(map_.materials())) return false;
  bool rises = false;
  bool falls = false;
  for (const Component& component : components_) {
    const Run run = live(component, axis);
    const int row = live(component, 1 - axis).first;
    for (int index = run.first; index < run.last; ++index) {
      const Medium here = at(component, axis, index, row);
      const Medium next = at(component, axis, index + 1, row);
      if (has_metal(here) || has_metal(next)) return false;
      if (is_same(here, next)) continue;
      for (const double frequency : {map_.options().band.central, 30 * map_.options().band.central}) {
        const double change = next.permittivity(frequency, map_.options().vacuum).real() -
                              here.permittivity(frequency, map_.options().vacuum).real();
        rises |= change > 0;
        falls |= change < 0;
      }
    }
  }
  return !(rises && falls);
}

Survey::Clearing Survey::clearing(int axis, int side) const {
  const auto inward = [&](const Component& component, int cells, int row) {
    const auto [first, last] = live(component, axis);
    return at(component, axis, side == 0 ? std::min(first + cells, last) : std::max(last - cells, first),
              row);
  };
  const Component& main = map_.options().polarization->main();
  const Medium medium = inward(main, 0, live(main, 1 - axis).first);
  Clearing clearing{0, std::sqrt(medium.epsilon * medium.mu)};
  if (!medium.poles.empty()) return clearing;
  const auto is_clear = [&](const Component& component) {
    const Run rows = live(component, 1 - axis);
    for (int row = rows.first; row <= rows.last; ++row) {
      if (!is_same(medium, inward(component, clearing.cells, row))) return false;
    }
    return true;
  };
  const double enough = grid_.lines[axis].thickness + 400;
  while (clearing.cells < enough && std::ranges::all_of(components_, is_clear)) ++clearing.cells;
  return clearing;
}

std::vector<int> Survey::rows_where(int axis, int side, const RowTest& test) const {
  std::vector<int> found;
  for (const Component& component : components_) {
    const Run rows = live(component, 1 - axis);
    const Run run = absorbing(component, axis, side);
    std::vector<char> passes(rows.last + 1);
    // A look at a medium is worth about this many cells of plain work.
    constexpr int effort = 16;
    parallel_rows(map_.options().threads, rows.last + 1, effort * (run.last - run.first + 1),
                  [&](int row) { passes[row] = row >= rows.first && test(component, run, row) ? 1 : 0; });
    for (int row = 0; row <= rows.last; ++row) {
      if (passes[row] != 0) found.push_back(row);
    }
  }
  return found;
}

bool Survey::changes_with_depth(int axis, int side) const {
  const auto changes = [&](const Component& component, Run run, int row) {
    return !is_constant(component, axis, run, row);
  };
  return !rows_where(axis, side, changes).empty();
}

bool Survey::has_turned_crystal(int axis, int side) const {
  const auto is_turned = [&](const Component& component, Run run, int row) {
    for (int index = run.first; index <= run.last; ++index) {
      if (const Medium medium = at(component, axis, index, row); medium.has_crystal() && medium.coupling != 0)
        return true;
    }
    return false;
  };
  return std::ranges::any_of(map_.materials(), &Material::is_crystal) &&
         !rows_where(axis, side, is_turned).empty();
}

bool Survey::has_films(int axis, int side) const {
  const bool is_open = grid_.lines[1 - axis].absorbers() == 2;
  return std::ranges::any_of(components_, [&](const Component& component) {
    const auto [first, last] = live(component, 1 - axis);
    const auto in_row = [&](int row) {
      return at(component, axis, absorbing(component, axis, side).first, row);
    };
    int changes = 0;
    for (int row = first; row < last; ++row) changes += is_same(in_row(row), in_row(row + 1)) ? 0 : 1;
    // A surface may have a mixed cell.
    return changes > (is_open && !is_same(in_row(first), in_row(last)) ? 2 : 0);
  });
}

std::vector<int> Survey::rows_with_metal_edge(int axis, int side) const {
  const auto may_be_negative = [&](const Medium& medium) {
    return std::ranges::any_of(medium.poles, [&](const Pole& pole) {
      return pole.inertia > 0 && !is_far(pole, map_.options().band);
    });
  };
  const auto is_edge = [&](const Medium& here, const Medium& next) {
    const bool is_metal = map_.is_metal(here);
    if (is_metal != map_.is_metal(next)) return true;
    if (is_metal) return false;
    return std::abs(here.open - next.open) > 1e-6 ||
           ((may_be_negative(here) || may_be_negative(next)) && !is_same(here, next));
  };
  return rows_where(axis, side, [&](const Component& component, Run run, int row) {
    for (int index = run.first; index < run.last; ++index) {
      if (is_edge(at(component, axis, index, row), at(component, axis, index + 1, row))) return true;
    }
    return false;
  });
}

}  // namespace stencilsim::fdtd
