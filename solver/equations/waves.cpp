#include "solver/equations/waves.hpp"

#include <algorithm>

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
                   {Kind::ddx, Kind::ddy, Kind::grad2, Kind::lap, Kind::diffuse, Kind::mu}, other);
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
    if (!law.rate || law.relaxes || !law.conserved.empty()) return false;
    return !applies(*law.rate, {Kind::lap, Kind::diffuse, Kind::mu}, field) &&
           std::ranges::none_of(symbols_.all_in(*law.rate, {Kind::ddx, Kind::ddy}), [&](Expr outer) {
             return applies(operand_of(outer), {Kind::ddx, Kind::ddy}, field);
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

}  // namespace stencilsim::equations
