// The operators that a case may write, and the energy that is made of them.
#include "solver/phase_field/system/discrete_system.hpp"
#include "solver/phase_field/system/variation.hpp"

namespace stencilsim::phase_field {

using expression::Op;
using Kind = Symbol::Kind;

DiscreteSystem::DiscreteSystem(System& system, const Mesh& mesh, const Domain& domain)
    : system_(system), mesh_(mesh), differences_(system, mesh, domain) {}

std::vector<DiscreteSystem::HeldFace> DiscreteSystem::held_faces(int face, Expr value) const {
  std::vector<HeldFace> found;
  for (const int wall : {face, edge_wall}) {
    const auto is_held = [&](int variable) {
      const Symbol& symbol = symbols_.of_variable(variable);
      return symbol.kind == Kind::field && system_.fields[symbol.index].walls[wall].value;
    };
    if (differences_.has_wall(wall) && std::ranges::any_of(variables_in(value), is_held))
      found.push_back({differences_.share_at(wall, face), wall});
  }
  return found;
}

Expr DiscreteSystem::toward_wall(int wall, int face, Expr value, double share) {
  const auto moved = [&](Expr symbol) { return differences_.moved_to(face, symbol); };
  return symbols_.with_outermost(value, [&](Expr variable) {
    const Symbol& symbol = *symbols_.find(variable);
    if (symbol.kind != Kind::field) return moved(variable);
    const std::optional<Expr>& held = system_.fields[symbol.index].walls[wall].value;
    if (!held) return variable;
    const Expr at_wall = symbols_.with_outermost(*held, moved);
    return share == 1 ? at_wall : share * at_wall + (1 - share) * variable;
  });
}

Expr DiscreteSystem::over_held(int face, Expr value, const std::function<Expr(int, Expr)>& term) {
  Expr sum = zero();
  // With `chain`, a formula that is not finite away from its wall does no harm.
  for (const auto [share, wall] : held_faces(face, value))
    sum = plus(sum, apply(Op::chain, share, term(wall, toward_wall(wall, face, value, 1) - value)));
  return sum;
}

Expr DiscreteSystem::outward_difference(int face, Expr value, Expr weight) {
  return plus(times(weight, differences_.difference(face, value)),
              over_held(face, value, [](int, Expr rise) { return 2 * rise; }));
}

std::optional<Expr> DiscreteSystem::discrete_form(const Symbol& symbol) {
  const Kind kind = symbol.kind;
  if (symbol.arguments.empty()) return std::nullopt;
  const Expr value = symbol.arguments.back();
  const auto result = [&](Expr found) {
    return found.is_uniform() ? found : symbols_.make(Kind::result, 0, {found});
  };
  if (kind == Kind::slope) {
    // With this weight, the squares of the slopes add up to grad2 in cut cells too.
    const int face = symbol.index;
    const Expr weight = apply(Op::sqrt, differences_.over_capacity(differences_.aperture(face)));
    return result(outward(face) * outward_difference(face, value, weight) /
                  differences_.spacing(axis_of(face)));
  }
  if (symbol.is_derivative()) {
    const int axis = symbol.axis();
    const auto toward = [&](int face) { return outward_difference(face, value, symbols_.constant(1)); };
    return result((toward(high_face(axis)) - toward(low_face(axis))) / (2 * differences_.spacing(axis)));
  }
  if (kind != Kind::lap && kind != Kind::grad2 && kind != Kind::diffuse) return std::nullopt;
  if (value.is_uniform()) return zero();
  const Kind inner = kind == Kind::lap     ? Kind::inner_lap
                     : kind == Kind::grad2 ? Kind::inner_grad2
                                           : Kind::inner_diffuse;
  Expr sum = symbols_.make(inner, 0, symbol.arguments);
  for (const int face : faces_in(mesh_.dimensions())) {
    const Expr at_walls = over_held(face, value, [&](int wall, Expr rise) {
      if (kind == Kind::diffuse) return toward_wall(wall, face, symbol.arguments[0], 0.5) * rise;
      return kind == Kind::lap ? rise : rise * rise;
    });
    const Expr spacing = differences_.spacing(axis_of(face));
    sum = plus(sum, times(differences_.over_capacity(at_walls), 2 / (spacing * spacing)));
  }
  return result(sum);
}

/// A derivative within another along the same axis looks the other way, so that both make a second
/// difference.
Expr DiscreteSystem::one_sided(Expr value, std::array<int, 3> faces) {
  return symbols_.with_outermost(value, [&](Expr variable) {
    Symbol symbol = *symbols_.find(variable);
    if (!symbols_.has(variable, {Kind::ddx, Kind::ddy, Kind::ddz})) return variable;
    std::array inner = faces;
    if (symbol.is_derivative()) {
      const int axis = symbol.axis();
      inner[axis] = opposite(faces[axis]);
      symbol = {Kind::slope, faces[axis], symbol.arguments};
    }
    for (Expr& argument : symbol.arguments) argument = one_sided(argument, inner);
    return symbols_.make(symbol.kind, symbol.index, symbol.arguments);
  });
}

/// Central differences would leave a checkerboard free of cost. So each corner of a cell takes the
/// differences across its own faces. Terms and factors without such derivatives are worked out only once.
Expr DiscreteSystem::mean_over_corners(Expr density) {
  std::map<int, bool> has_slopes;
  for (const int id : nodes_behind(symbols_.graph(), {density})) {
    const expression::Node node = symbols_.graph()[id];
    bool has =
        node.op == Op::variable && symbols_.variable_has(node.operands[0], {Kind::ddx, Kind::ddy, Kind::ddz});
    for (int i = 0; i < arity(node.op); ++i) has = has || has_slopes[node.operands[i]];
    has_slopes[id] = has;
  }
  return expression::Substitution(symbols_.graph(), [&](Expr part) -> std::optional<Expr> {
    if (!has_slopes[part.id()]) return part;
    const Op op = part.node().op;
    const auto is_plain = [&](int i) { return !has_slopes[part.operand(i).id()]; };
    if (op == Op::add || op == Op::subtract || op == Op::negate || (op == Op::multiply && is_plain(0)) ||
        ((op == Op::multiply || op == Op::divide) && is_plain(1)))
      return std::nullopt;
    Expr sum = zero();
    const int corners = 1 << mesh_.dimensions();
    for (int corner = 0; corner < corners; ++corner)
      sum = plus(sum, one_sided(part, {low_face(0) + corner / 2 % 2, low_face(1) + corner % 2,
                                       low_face(2) + corner / 4}));
    return 1.0 / corners * sum;
  })(density);
}

Expr DiscreteSystem::along_walls(const std::array<std::optional<Expr>, wall_count>& formulas) {
  // Walls with one formula share a term, and so a stored field.
  std::map<int, Expr> exposures;
  for (int wall = 0; wall < wall_count; ++wall) {
    if (!formulas[wall] || formulas[wall]->is_constant(0) || !differences_.has_wall(wall)) continue;
    const Expr at_wall = symbols_.with_outermost(discrete(*formulas[wall]), [&](Expr variable) {
      const Symbol& symbol = *symbols_.find(variable);
      if (!symbol.is_coordinate()) return variable;
      return wall == edge_wall ? differences_.fact(CellFact::edge_position + symbol.axis())
                               : differences_.moved_to(wall, variable);
    });
    Expr& exposure = exposures.try_emplace(at_wall.id(), zero()).first->second;
    exposure = plus(exposure, differences_.fact(CellFact::exposure + wall));
  }
  Expr sum = zero();
  for (const auto& [id, exposure] : exposures)
    sum = plus(sum, apply(Op::chain, exposure, Expr(symbols_.graph(), id)));
  return sum;
}

Expr DiscreteSystem::energy_density() {
  if (!energy_density_)
    energy_density_ = plus(discrete(mean_over_corners(system_.energy)), along_walls(system_.wall_energy));
  return *energy_density_;
}

Expr DiscreteSystem::potential(int field) {
  if (potentials_.empty()) {
    potentials_ =
        variation(symbols_, energy_density(), static_cast<int>(system_.fields.size()),
                  [&](const Symbol& applied, Expr weight) { return differences_.adjoint(applied, weight); });
  }
  return potentials_[field];
}

}  // namespace stencilsim::phase_field
