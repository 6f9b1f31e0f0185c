#include "solver/fdtd/space/pole_table.hpp"

namespace stencilsim::fdtd {
namespace {

bool is_undamped_resonance(const Pole& pole) {
  return pole.inertia > 0 && pole.stiffness > 0 && pole.friction == 0;
}

}  // namespace

PoleTable::PoleTable(double step, double scale, const std::vector<Material>& materials)
    : materials_(materials), step_(step), scale_(scale) {
  std::map<double, int> uses;
  for (const Material& material : materials) {
    for (const Pole& pole : material.poles) {
      if (is_undamped_resonance(pole)) ++uses[pole.stiffness];
    }
  }
  if (!uses.empty())
    shared_stiffness_ = std::ranges::max_element(uses, {}, [](auto use) { return use.second; })->first;
}

bool PoleTable::is_shared(const Pole& pole) const {
  return is_undamped_resonance(pole) && pole.stiffness == shared_stiffness_;
}

void PoleTable::append(const Pole& pole, Entry& entry) {
  const auto [strength, stiffness, friction, inertia] = pole;
  if (entry.count++ == 0) entry.first = static_cast<unsigned>(rows_.size());
  if (inertia > 0) {
    // The ADE of a Drude or Lorentz pole, by centred differences.
    const double damped = 1 + friction * step_ / 2;
    rows_.push_back({(2 - damped) / damped, stiffness * step_ * step_ / damped,
                     scale_ * strength * step_ * step_ / damped});
  } else {
    // The ADE of a Debye pole, by the trapezoidal rule, with the term in the new E moved into the
    // permittivity.
    const double rate = 1 / (friction / step_ + 0.5);
    const double instant = scale_ * strength * rate / 2;
    rows_.push_back({0, rate, instant * (2 - rate)});
    entry.instant += instant;
  }
}

void PoleTable::enter_points(const std::set<std::vector<Pole>>& lists) {
  for (const std::vector<Pole>& poles : lists) {
    const auto own = std::ranges::count_if(poles, [&](const Pole& pole) { return !is_shared(pole); });
    layers_ = std::max(layers_, static_cast<int>(own));
  }
  rows_.resize(layers_);
  for (const std::vector<Pole>& poles : lists) {
    Entry& entry = of_points_[poles];
    for (const Pole& pole : poles) {
      if (is_shared(pole)) {
        entry.shared_drive += scale_ * pole.strength * step_ * step_;
      } else {
        append(pole, entry);
      }
    }
    if (entry.count > 0) rows_.resize(entry.first + layers_);
  }
  for (const Material& material : materials_)
    of_materials_.push_back(lists.contains(material.poles) ? of_point(material.poles) : Entry{});
}

PoleTable::Entry PoleTable::of_point(std::span<const Pole> poles) const {
  return poles.empty() ? Entry{} : of_points_.find(poles)->second;
}

PoleTable::Entry PoleTable::of_point(const Medium& medium) const {
  return medium.poles.data() == medium.material->poles.data() ? of_materials_[medium.label]
                                                              : of_point(medium.poles);
}

PoleTable::Entry PoleTable::enter_branch(const std::vector<Pole>& poles) {
  const auto [place, is_new] = of_branches_.try_emplace(poles);
  for (const Pole& pole : is_new ? std::span(poles) : std::span<const Pole>{}) append(pole, place->second);
  return place->second;
}

double at_nyquist(double epsilon, std::span<const Pole> poles, double step) {
  for (const Pole& pole : poles) {
    if (pole.inertia > 0) epsilon -= pole.strength / (4 / (step * step) - pole.stiffness);
  }
  return epsilon;
}

}  // namespace stencilsim::fdtd
