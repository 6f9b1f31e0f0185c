#include "solver/phase_field/system/differences.hpp"

namespace stencilsim::phase_field {

using expression::Op;
using Kind = Symbol::Kind;

std::array<Expr, 2> factor_and_rest(Expr value) {
  const Expr one = value.graph().constant(1);
  if (value.is_uniform()) return {value, one};
  const bool has_factor = value.node().op == Op::multiply && value.operand(0).is_uniform();
  return has_factor ? std::array{value.operand(0), value.operand(1)} : std::array{one, value};
}

Differences::Differences(System& system, const Mesh& mesh, const Domain& domain)
    : fields_(system.fields),
      symbols_(system.symbols),
      mesh_(mesh),
      has_edge_(!domain.is_whole_grid()),
      has_cuts_(domain.cuts_cells()) {}

Expr Differences::flag(int bit, bool may_be_set) const {
  return may_be_set ? apply(Op::has_flag, fact(CellFact::flags), constant(bit)) : constant(0);
}

Expr Differences::is_closed(int face) const { return flag(closed_flag(face), has_edge_ || has_wall(face)); }

Expr Differences::is_empty() const { return flag(empty_flag, has_edge_); }

Expr Differences::share_at(int wall, int face) const {
  const Expr at_side = flag(side_flag(face), has_wall(face));
  if (wall != edge_wall) return wall == face ? at_side : constant(0);
  return has_edge_ ? choose(is_closed(face), 1 - at_side, covered(face)) : constant(0);
}

Expr Differences::spacing(int axis) const {
  const double own = mesh_.axis(axis).spacing;
  return symbols_.graph().argument(std::string("spacing.") + axis_names[own == mesh_.x().spacing ? 0 : axis],
                                   own);
}

Expr Differences::aspect(int axis) const {
  const Expr ratio = spacing(0) == spacing(axis) ? constant(1) : spacing(0) / spacing(axis);
  return ratio * ratio;
}

/// Whether it is the same in all cells.
bool Differences::is_homogeneous(Expr value) const {
  return std::ranges::all_of(variables_in(value), [&](int variable) {
    const Kind kind = symbols_.of_variable(variable).kind;
    return kind == Kind::t || kind == Kind::number;
  });
}

Expr Differences::here(Expr value) const {
  return value.is_uniform() ? value : symbols_.make(Kind::here, 0, {value});
}

Expr Differences::beyond(int face, Expr value) const {
  return value.is_uniform() ? value : symbols_.make(Kind::beyond, face, {value});
}

Expr Differences::difference(int face, Expr value) const {
  return is_homogeneous(value) ? constant(0) : symbols_.make(Kind::difference, face, {value});
}

Expr Differences::moved_to(int face, Expr symbol, double share) const {
  const bool is_along = symbols_.find(symbol)->kind == Symbol::coordinate_along(axis_of(face));
  return is_along ? symbol + 0.5 * share * outward(face) * spacing(axis_of(face)) : symbol;
}

Expr Differences::at_face(int face, Expr value) const {
  return symbols_.with_outermost(value, [&](Expr symbol) {
    const Kind kind = symbols_.find(symbol)->kind;
    if (kind == Kind::on_face) return symbols_.find(symbol)->arguments.front();
    if (symbols_.find(symbol)->is_coordinate() || is_homogeneous(symbol)) return moved_to(face, symbol);
    return 0.5 * apply(Op::copy, here(symbol) + beyond(face, symbol));
  });
}

bool Differences::follows_state(Expr value) const {
  return symbols_.has(value, {Kind::mu, Kind::rate}) ||
         std::ranges::any_of(symbols_.all_in(value, {Kind::field}),
                             [&](Expr field) { return fields_[symbols_.find(field)->index].changes(); });
}

/// Whether it holds a map of materials: a field that never changes, or a step function of position.
bool Differences::may_jump(Expr value) const {
  constexpr std::array steps{Op::sign, Op::floor,         Op::ceil,  Op::round,    Op::mod,
                             Op::less, Op::less_or_equal, Op::equal, Op::not_equal};
  return std::ranges::any_of(nodes_behind(symbols_.graph(), {value}), [&](int id) {
    const Expr part(symbols_.graph(), id);
    const Symbol* symbol = symbols_.find(part);
    const bool is_map =
        symbol != nullptr ? symbol->kind == Kind::field : std::ranges::count(steps, part.node().op) > 0;
    return is_map && !is_homogeneous(part) && !follows_state(part);
  });
}

/// A formula in the half cell on one side of a face: with that half's material, and the face's state.
Expr Differences::in_half_cell(int face, Expr value, bool is_beyond) const {
  return expression::Substitution(symbols_.graph(), [&](Expr part) -> std::optional<Expr> {
    if (is_homogeneous(part)) return part;
    if (follows_state(part))
      return symbols_.find(part) != nullptr ? std::optional(at_face(face, part)) : std::nullopt;
    const Expr material = symbols_.with_outermost(
        part, [&](Expr symbol) { return moved_to(is_beyond ? opposite(face) : face, symbol, 0.5); });
    return is_beyond ? beyond(face, material) : here(material);
  })(value);
}

Expr Differences::in_series(int face, Expr coefficient) const {
  if (!may_jump(coefficient)) return at_face(face, coefficient);
  const Expr near = in_half_cell(face, coefficient, false);
  const Expr far = in_half_cell(face, coefficient, true);
  const Expr conducts = apply(Op::less, constant(0), apply(Op::sign, near) * far);
  return choose(conducts, 2 * near * (far / (near + far)), constant(0));
}

/// Replaces each condition on the state by the share of the way between a face's two cells on which it holds.
/// So a diffusivity that sets in at a threshold gives the flux of its integral, and fronts neither stall nor
/// chatter.
Expr Differences::with_thresholds_spread(int face, Expr coefficient) const {
  const auto is_threshold = [&](Expr part) {
    return (part.node().op == Op::less || part.node().op == Op::less_or_equal) && follows_state(part);
  };
  const auto share_of = [&](Expr condition) {
    const Expr margin = condition.operand(1) - condition.operand(0);
    const Expr high = apply(Op::max, here(margin), beyond(face, margin));
    const Expr low = apply(Op::min, here(margin), beyond(face, margin));
    const Expr is_crossed = apply(Op::less, constant(0), high) * apply(Op::less, low, constant(0));
    return choose(is_crossed, high / (high - low), apply(condition.node().op, constant(0), high + low));
  };
  return expression::Substitution(symbols_.graph(), [&](Expr part) -> std::optional<Expr> {
    if (is_threshold(part)) return symbols_.make(Kind::on_face, 0, {share_of(part)});
    if (part.node().op != Op::choose) return std::nullopt;
    // A branch of the state may be undefined where its condition fails.
    if (!is_threshold(part.operand(0)) || follows_state(part.operand(1)) || follows_state(part.operand(2)))
      return part;
    const Expr share = symbols_.make(Kind::on_face, 0, {share_of(part.operand(0))});
    return share * part.operand(1) + (1 - share) * part.operand(2);
  })(coefficient);
}

Expr Differences::gain(int axis, Expr through_high_face) const {
  const Expr leaving = choose(is_closed(high_face(axis)), constant(0), through_high_face);
  return apply(Op::copy, choose(is_closed(low_face(axis)), constant(0), beyond(low_face(axis), leaving)) -
                             here(leaving));
}

Expr Differences::over_faces(const std::function<Expr(int)>& term) const {
  const auto along = [&](int axis) { return apply(Op::copy, term(low_face(axis)) + term(high_face(axis))); };
  Expr sum = along(0) + aspect(1) * along(1);
  if (mesh_.z) sum = apply(Op::copy, sum) + aspect(2) * along(2);
  return over_capacity(apply(Op::copy, sum)) / (spacing(0) * spacing(0));
}

Expr Differences::conductance(Expr coefficient) const {
  return over_faces([&](int face) {
    return choose(is_closed(face), constant(0), aperture(face) * at_face(face, coefficient));
  });
}

/// The order of its sums makes it exactly 0 for a uniform field, so rounding moves no mass.
Expr Differences::laplacian(Expr value) const {
  const Expr own = here(value);
  const auto across = [&](int face) {
    const Expr other = beyond(face, value);
    return has_cuts_ ? fused(covered(face), own - other, other) : other;
  };
  const auto along = [&](int axis) {
    return apply(Op::copy, across(low_face(axis)) + across(high_face(axis)));
  };
  const auto second_difference = [&](int axis) { return fused(constant(-2), own, along(axis)); };
  const bool is_square = spacing(0) == spacing(1);
  Expr sum = is_square ? fused(constant(-4), own, along(0) + along(1))
                       : fused(aspect(1), second_difference(1), second_difference(0));
  if (mesh_.z) sum = fused(aspect(2), second_difference(2), sum);
  return over_capacity(sum) / (spacing(0) * spacing(0));
}

Expr Differences::diffusion(Expr coefficient, Expr value, Kind kind) const {
  if (is_homogeneous(coefficient)) return coefficient * laplacian(value);
  const std::array parts = factor_and_rest(coefficient);
  return parts[0] * over_faces([&](int face) {
           // Both cells of a face take its coefficient from the lower one.
           const int high = high_face(axis_of(face));
           const Expr rest =
               kind == Kind::inner_diffuse
                   ? in_series(high, symbols_.has(value, {Kind::mu}) ? parts[1]
                                                                     : with_thresholds_spread(high, parts[1]))
               : kind == Kind::cross_diffuse ? at_face(high, parts[1])
                                             : 0.5 * (here(parts[1]) + beyond(high, parts[1]));
           const Expr stored = choose(is_closed(high), constant(0), aperture(high) * rest);
           return (face == high ? here(stored) : beyond(face, stored)) * difference(face, value);
         });
}

Expr Differences::written_out(const Symbol& applied) const {
  const Expr value = applied.arguments.back();
  if (applied.kind == Kind::difference) return beyond(applied.index, value) - here(value);
  if (applied.kind == Kind::inner_lap) return laplacian(value);
  if (applied.kind != Kind::inner_grad2) return diffusion(applied.arguments[0], value, applied.kind);
  return 0.5 * over_faces([&](int face) {
           return aperture(face) * (difference(face, value) * difference(face, value));
         });
}

Expr Differences::adjoint(const Symbol& applied, Expr weight) const {
  const Expr value = applied.arguments.back();
  if (applied.kind == Kind::inner_lap)
    return is_homogeneous(weight) ? constant(0) : symbols_.make(Kind::inner_lap, 0, {weight});
  if (applied.kind == Kind::inner_grad2) return -2 * symbols_.make(Kind::mean_diffuse, 0, {weight, value});
  // A difference takes from its own cell if its face is open, and gives to the cell beyond.
  const int face = applied.index;
  const Expr amount = times(weight, capacity());
  return over_capacity(plus(difference(opposite(face), amount),
                            times(is_closed(face) - is_closed(opposite(face)), here(amount))));
}

}  // namespace stencilsim::phase_field
