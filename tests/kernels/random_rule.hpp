// A generated rule with every kind of input, in a random arrangement.
#pragma once

#include <random>

#include "kernels/generated/rule_program.hpp"

namespace stencilsim {

class RandomRule {
 public:
  struct Kind {
    int states;
    int value_bytes;
    bool is_wide = false;
    bool is_for_volumes = false;
  };
  enum Fixed { position, flags, weight };

  /// Its fields are the states, a constant and a result. Its values stay below about 1.
  RandomRule(Kind kind, unsigned seed) : random_(seed), program(stencil_, request_for(kind)) {}

 private:
  generated::RuleRequest request_for(Kind kind) {
    using namespace expression;
    generated::RuleRequest request{
        std::vector(kind.states, Role::state), {}, kind.value_bytes, kind.is_wide, kind.is_for_volumes};
    request.roles.insert(request.roles.end(), {Role::constant, Role::result});
    const Expr zero = stencil_.graph().constant(0);
    const Expr per_step = stencil_.add_number(true);
    const Expr per_advance = stencil_.add_number(false) * stencil_.graph().argument("a", 0.7);
    const Expr is_closed = apply(Op::has_flag, stencil_.fixed(flags, 0), stencil_.graph().constant(2));
    const auto any_neighbour = [&](Expr value) {
      std::array<int, 3> step{};
      int& along = step[random_() % (kind.is_for_volumes ? 3 : 2)];
      along = random_() % 2 == 0 ? 1 : -1;
      return stencil_.shifted(value, step[0], step[1], step[2]);
    };
    const auto any_field = [&] { return stencil_.field(static_cast<int>(random_() % (kind.states + 1))); };
    Expr all = zero;
    for (int f = 0; f < kind.states; ++f)
      all = all + stencil_.shifted(stencil_.field(f), 0, 1) * stencil_.shifted(stencil_.field(f), 0, -1);
    for (int f = 0; f < kind.states; ++f) {
      const Expr inner =
          any_neighbour(any_field()) * any_field() + per_step * stencil_.fixed(position, std::nullopt);
      const Expr middle = choose(is_closed, all, any_neighbour(inner)) * stencil_.fixed(weight, 1);
      const Expr outer =
          (f % 2 == 0 ? any_neighbour(middle) : middle) + 1e-6 * stencil_.draw(f % 3, f % 2, f % 2);
      request.assignments.push_back(
          {f, apply(Op::tanh, per_advance * outer + any_neighbour(stencil_.field(f)))});
    }
    request.assignments.push_back({kind.states + 1, any_neighbour(all)});
    return request;
  }

  std::mt19937 random_;
  generated::StencilGraph stencil_;

 public:
  generated::RuleProgram program;
};

}  // namespace stencilsim
