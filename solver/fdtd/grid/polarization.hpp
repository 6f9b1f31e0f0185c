// The three components of a polarization, and how they belong together.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/rules/te.hpp"
#include "kernels/rules/tm.hpp"
#include "solver/geometry/mesh.hpp"

namespace stencilsim::fdtd {

/// Along one axis, a component lies on the nodes or midway between them.
enum class Stagger : std::uint8_t { node, midpoint };
using Lattice = std::array<Stagger, 2>;

constexpr double offset_of(Stagger stagger) { return stagger == Stagger::node ? 0 : 0.5; }
constexpr Point offset_of(Lattice lattice) { return {offset_of(lattice[0]), offset_of(lattice[1])}; }

struct Component {
  std::string_view name;
  /// The index among the rule's fields, and also in Polarization::components.
  int field;
  bool is_electric;
  Lattice lattice;
  /// 0, 1 or 2 for x, y or z.
  int direction;

  /// After step n, the component holds its value at the time n + step_offset().
  [[nodiscard]] double step_offset() const { return is_electric ? 0 : 0.5; }
};

/// The main component u points along z. Along each axis it has a partner v, such that
///   m·∂u/∂t = −sign·∂v/∂a,   m·∂v/∂t = −sign·∂u/∂a,   and sign·u·v flows toward +a,
/// where m is ε for an E and μ for an H.
struct Polarization {
  std::array<Component, 3> components;
  std::array<int, 2> signs;

  [[nodiscard]] const Component& main() const { return components[0]; }
  [[nodiscard]] const Component& partner(int axis) const { return components[2 - axis]; }
  [[nodiscard]] bool is_tm() const { return main().is_electric; }

  [[nodiscard]] std::vector<const Component*> electric() const {
    if (is_tm()) return {&main()};
    return {&components[1], &components[2]};
  }
  /// The index of the partner's point that lies next to a main point, on its low (0) or high (1) side.
  [[nodiscard]] int partner_index(int main_index, int side) const {
    return main_index + side - (is_tm() ? 1 : 0);
  }
};

inline constexpr Lattice cell_corners{Stagger::node, Stagger::node};
inline constexpr Lattice cell_centers{Stagger::midpoint, Stagger::midpoint};
inline constexpr Lattice x_edges{Stagger::midpoint, Stagger::node};
inline constexpr Lattice y_edges{Stagger::node, Stagger::midpoint};

/// A component takes its name from the rule's list of fields.
template <class Layout>
constexpr Component component_of(typename Layout::Name field, bool is_electric, Lattice lattice,
                                 int direction) {
  return {Layout::fields[field].name, field, is_electric, lattice, direction};
}

inline constexpr Polarization tm_polarization{
    {component_of<rules::TmLayout>(rules::TmLayout::ez, true, cell_corners, 2),
     component_of<rules::TmLayout>(rules::TmLayout::hx, false, y_edges, 0),
     component_of<rules::TmLayout>(rules::TmLayout::hy, false, x_edges, 1)},
    {-1, 1}};
inline constexpr Polarization te_polarization{
    {component_of<rules::TeLayout>(rules::TeLayout::hz, false, cell_centers, 2),
     component_of<rules::TeLayout>(rules::TeLayout::ex, true, x_edges, 0),
     component_of<rules::TeLayout>(rules::TeLayout::ey, true, y_edges, 1)},
    {1, -1}};

/// The names of TM's components and then of TE's, each followed by `suffix`.
inline std::vector<std::string> component_names(const char* suffix = "") {
  std::vector<std::string> names;
  for (const Polarization* polarization : {&tm_polarization, &te_polarization}) {
    for (const Component& component : polarization->components)
      names.push_back(std::string(component.name) + suffix);
  }
  return names;
}

}  // namespace stencilsim::fdtd
