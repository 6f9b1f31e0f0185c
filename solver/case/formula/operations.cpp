#include "solver/case/formula/operations.hpp"

#include <array>
#include <numbers>

#include "solver/case/formula/fractal.hpp"

namespace stencilsim {
namespace {

using Arguments = std::span<const expression::Expr>;
using expression::Op;
using enum DimensionRule;

constexpr double degree = std::numbers::pi / 180;

template <Op op>
constexpr Operation named(std::string_view name, DimensionRule rule) {
  return {name, arity(op), rule, [](Arguments a) { return a[0].graph().apply(op, a); }};
}

constexpr std::array table{
    named<Op::add>("+", kept),
    named<Op::subtract>("-", kept),
    named<Op::negate>("-", kept),
    named<Op::multiply>("*", product),
    named<Op::divide>("/", quotient),
    named<Op::power>("^", power),
    named<Op::less>("<", compared),
    named<Op::less_or_equal>("<=", compared),
    Operation{">", 2, compared, [](Arguments a) { return apply(Op::less, a[1], a[0]); }},
    Operation{">=", 2, compared, [](Arguments a) { return apply(Op::less_or_equal, a[1], a[0]); }},
    named<Op::equal>("==", compared),
    named<Op::not_equal>("!=", compared),
    named<Op::logical_and>("and", plain),
    named<Op::logical_or>("or", plain),
    named<Op::logical_not>("not", plain),
    named<Op::choose>("if", chosen),
    named<Op::sin>("sin", plain),
    named<Op::cos>("cos", plain),
    named<Op::tan>("tan", plain),
    named<Op::asin>("asin", plain),
    named<Op::acos>("acos", plain),
    named<Op::atan>("atan", plain),
    named<Op::atan2>("atan2", compared),
    named<Op::sinh>("sinh", plain),
    named<Op::cosh>("cosh", plain),
    named<Op::tanh>("tanh", plain),
    named<Op::exp>("exp", plain),
    named<Op::log>("log", plain),
    named<Op::log10>("log10", plain),
    named<Op::sqrt>("sqrt", root),
    named<Op::abs>("abs", kept),
    named<Op::sign>("sign", plain),
    named<Op::floor>("floor", kept),
    named<Op::ceil>("ceil", kept),
    named<Op::round>("round", kept),
    named<Op::mod>("mod", kept),
    named<Op::min>("min", kept),
    named<Op::max>("max", kept),
    named<Op::hypot>("hypot", kept),
    named<Op::erf>("erf", plain),
    Operation{"radians", 1, plain, [](Arguments a) { return a[0] * a[0].graph().constant(degree); }},
    Operation{"degrees", 1, plain, [](Arguments a) { return a[0] / a[0].graph().constant(degree); }},
    Operation{"fractal", 5, sampled, fractal_field},
};

}  // namespace

std::span<const Operation> operations() { return table; }

}  // namespace stencilsim
