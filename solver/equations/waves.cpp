#include "solver/equations/waves.hpp"

#include <algorithm>

#include "kernels/expression/derivative.hpp"

namespace stencilsim::equations {
namespace {

class Couplings {
  using Expr = expression::Expr;
  using Kind = phase_field::Symbol::Kind;

 public:
  explicit Couplings(phase_field::System& system) : system_(system), symbols_(system.symbols) {}

  /// One field's rate has a derivative of the other, which closes the loop, and neither diffuses.
  bool form_a_wave(int field, int other) {
    return is_undamped(field) && is_undamped(other) && holds(*system_.fields[other].rate, field) &&
           applies(*system_.fields[field].rate,
                   {Kind::ddx, Kind::ddy, Kind::ddz, Kind::grad2, Kind::lap, Kind::diffuse, Kind::mu}, other);
  }

 private:
  bool holds(Expr value, int field) {
    return std::ranges::any_of(symbols_.all_in(value, {Kind::field}),
                               [&](Expr found) { return symbols_.find(found)->index == field; });
  }

  Expr operand_of(Expr applied) { return symbols_.find(applied)->arguments.back(); }

  bool applies(Expr value, std::initializer_list<Kind> operators, int field) {
    return std::ranges::any_of(symbols_.all_in(value, operators),
                               [&](Expr applied) { return holds(operand_of(applied), field); });
  }

  bool is_undamped(int field) {
    const phase_field::FieldLaw& law = system_.fields[field];
    if (!law.rate || !law.conserved.empty()) return false;
    if (law.relaxes &&
        applies(system_.energy, {Kind::ddx, Kind::ddy, Kind::ddz, Kind::grad2, Kind::lap}, field))
      return false;
    return !applies(*law.rate, {Kind::lap, Kind::diffuse, Kind::mu}, field) &&
           std::ranges::none_of(symbols_.all_in(*law.rate, {Kind::ddx, Kind::ddy, Kind::ddz}),
                                [&](Expr outer) {
                                  return applies(operand_of(outer), {Kind::ddx, Kind::ddy, Kind::ddz}, field);
                                });
  }

  phase_field::System& system_;
  phase_field::Symbols& symbols_;
};

}  // namespace

bool has_undamped_waves(phase_field::System& system) {
  Couplings couplings(system);
  for (int field = 0; field < std::ssize(system.fields); ++field) {
    for (int other = 0; other < std::ssize(system.fields); ++other)
      if (couplings.form_a_wave(field, other)) return true;
  }
  return false;
}

/// With the Jacobian J, fields i and j oscillate at up to √(−Jᵢⱼ·Jⱼᵢ).
std::optional<expression::Expr> frequency_of_reactions(phase_field::System& system) {
  using expression::Expr;
  using expression::Op;
  const auto response = [&](int field, int other) {
    const std::optional<Expr>& rate = system.fields[field].rate;
    return rate ? derivative(*rate, system.field(other)) : system.symbols.constant(0);
  };
  std::optional<Expr> squared;
  for (int field = 0; field < std::ssize(system.fields); ++field) {
    for (int other = 0; other < field; ++other) {
      const Expr loop = times(response(field, other), response(other, field));
      if (!loop.is_constant(0)) squared = squared ? apply(Op::max, *squared, -loop) : -loop;
    }
  }
  return squared ? std::optional(apply(Op::sqrt, apply(Op::positive_part, *squared))) : std::nullopt;
}

}  // namespace stencilsim::equations
