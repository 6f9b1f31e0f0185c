#include "solver/phase_field/system/rules.hpp"

#include "kernels/rules/rkc.hpp"

namespace stencilsim::phase_field {
namespace {

using Kind = Symbol::Kind;

/// Turns discrete expressions into those of one rule.
class RuleWriter {
 public:
  /// `of_changing` is the role of the fields that change. If they are states, the time goes on from step to
  /// step of a launch. The rule's own numbers do so only if `numbers_change`.
  RuleWriter(DiscreteSystem& discrete, Role of_changing, bool numbers_change = false)
      : discrete_(discrete),
        numbers_change_(numbers_change),
        numbers_{stencil_.add_number(of_changing == Role::state)} {
    for (const FieldLaw& law : discrete.system().fields) {
      if (law.changes()) changing_.push_back(static_cast<int>(roles_.size()));
      values_.push_back(add_field(law.changes() ? of_changing : Role::constant));
    }
  }

  [[nodiscard]] const std::vector<int>& changing() const { return changing_; }
  generated::StencilGraph& stencil() { return stencil_; }
  Expr add_field(Role role) {
    roles_.push_back(role);
    return stencil_.field(static_cast<int>(roles_.size()) - 1);
  }
  Expr number(int own) {
    while (std::ssize(numbers_) <= first_own_number + own)
      numbers_.push_back(stencil_.add_number(numbers_change_));
    return numbers_[first_own_number + own];
  }
  /// Before the first call of lower(): says what stands for a field of the system.
  void define(int field, Expr value) { values_[field] = value; }
  Expr lower(Expr value) { return lower_(value); }

  void assign(Expr field, Expr value) {
    assignments_.push_back({stencil_.leaves()[field.node().operands[0]].index, value});
  }
  RuleProgram finish(Precision precision, bool is_wide) {
    return {stencil_,
            {roles_, assignments_, static_cast<int>(bytes_of(precision)), is_wide,
             discrete_.differences().dimensions() == 3, discrete_.differences().is_sparse()}};
  }

 private:
  Expr lower_symbol(const Symbol& symbol) {
    const auto fact = [&](int number) { return stencil_.fixed(number, CellFact::away_from_walls(number)); };
    const Symbols& symbols = discrete_.system().symbols;
    switch (symbol.kind) {
      case Kind::field:
        return values_[symbol.index];
      case Kind::x:
      case Kind::y:
      case Kind::z:
        return fact(CellFact::position + symbol.axis());
      case Kind::t:
        return numbers_.front();
      case Kind::fact:
        return fact(symbol.index);
      case Kind::number:
        return number(symbol.index);
      case Kind::draw:
        return stencil_.draw(symbol.index / 4, symbol.index % 2, symbol.index / 2 % 2);
      case Kind::mu:
        return lower(discrete_.potential(symbols.field_under(symbol)));
      case Kind::rate:
        return lower(discrete_.rate(symbols.field_under(symbol)));
      case Kind::result:
      case Kind::with_slope:
        return lower(symbol.arguments[0]);
      case Kind::here:
        return stencil_.shifted(lower(symbol.arguments[0]), 0, 0);
      case Kind::beyond:
        return beyond(symbol.index, lower(symbol.arguments[0]));
      default:
        return lower(discrete_.differences().written_out(symbol));
    }
  }

  Expr beyond(int face, Expr value) {
    std::array<int, 3> step{};
    step[axis_of(face)] = outward(face);
    return choose(lower(discrete_.differences().is_closed(face)), stencil_.shifted(value, 0, 0),
                  stencil_.shifted(value, step[0], step[1], step[2]));
  }

  DiscreteSystem& discrete_;
  generated::StencilGraph stencil_;
  bool numbers_change_;
  std::vector<Expr> numbers_;
  std::vector<Role> roles_;
  std::vector<int> changing_;
  std::vector<Expr> values_;
  std::vector<generated::Assignment> assignments_;
  expression::Substitution lower_{stencil_.graph(), [this](Expr node) {
                                    const Symbol* symbol = discrete_.system().symbols.find(node);
                                    return symbol != nullptr ? std::optional(lower_symbol(*symbol))
                                                             : std::nullopt;
                                  }};
};

Expr scaled_rate(RuleWriter& rule, DiscreteSystem& system, int field, RuleStyle style) {
  return rule.lower(system.rate(field)) / rule.stencil().graph().argument("unit.rate", style.rate_unit);
}

}  // namespace

RuleProgram observer_rule(DiscreteSystem& system, const std::vector<Expr>& values, Precision precision) {
  RuleWriter rule(system, Role::constant);
  for (const Expr value : values) rule.assign(rule.add_field(Role::result), rule.lower(value));
  return rule.finish(precision, true);
}

RuleProgram rate_rule(DiscreteSystem& system, RuleStyle style) {
  RuleWriter rule(system, Role::constant);
  for (const int field : rule.changing())
    rule.assign(rule.add_field(Role::result), scaled_rate(rule, system, field, style));
  return rule.finish(style.precision, style.is_wide);
}

RuleProgram euler_rule(DiscreteSystem& system, RuleStyle style) {
  RuleWriter rule(system, Role::state);
  for (const int field : rule.changing()) {
    const Expr value = rule.stencil().field(field);
    rule.assign(value,
                system.system().thermal_noise > 0
                    ? value + apply(expression::Op::copy, rule.lower(system.noisy_change(field)))
                    : fused(rule.number(DiscreteSystem::step_length), rule.lower(system.rate(field)), value));
  }
  return rule.finish(style.precision, style.is_wide);
}

RuleProgram stage_rule(DiscreteSystem& system, RuleStyle style) {
  enum { last_weight, older_weight, rate_weight, start_rate_weight, is_later_stage, is_last_stage };
  struct Fields {
    Expr state;
    Expr older_change;
    Expr start;
    Expr start_rate;
  };

  RuleWriter rule(system, Role::state, /*numbers_change=*/true);
  // In float32, a field would round small changes away, and mass with them. So between the stages the state
  // is the change itself.
  const bool holds_change = style.precision == Precision::float32;
  std::vector<Fields> all;
  for (const int field : rule.changing()) {
    const Fields own{rule.stencil().field(field), rule.add_field(Role::state), rule.add_field(Role::constant),
                     rule.add_field(Role::constant)};
    if (holds_change) rule.define(field, fused(rule.number(is_later_stage), own.start, own.state));
    all.push_back(own);
  }
  const rules::RkcWeights<Expr> weights{rule.number(last_weight), rule.number(older_weight),
                                        rule.number(rate_weight), rule.number(start_rate_weight)};
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Fields own = all[i];
    Expr change = holds_change ? own.state : own.state - own.start;
    Expr older = own.older_change;
    weights.advance(change, older, scaled_rate(rule, system, rule.changing()[i], style), own.start_rate);
    rule.assign(own.state,
                holds_change ? fused(rule.number(is_last_stage), own.start, change) : own.start + change);
    rule.assign(own.older_change, older);
  }
  return rule.finish(style.precision, style.is_wide);
}

int reach_of(DiscreteSystem& system, Expr value) {
  RuleWriter rule(system, Role::constant);
  return rule.stencil().reach(rule.lower(value)).widest();
}

}  // namespace stencilsim::phase_field
