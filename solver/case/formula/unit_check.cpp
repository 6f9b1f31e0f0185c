#include "solver/case/formula/unit_check.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stencilsim {
namespace {

using enum Measure::Certainty;

/// The measure of two terms that must have one dimension.
Measure common(const Operation& operation, Measure a, Measure b) {
  if (a.certainty == written && b.conflicts_with(a.dimension)) {
    throw FormulaError(fmt::format("the units do not agree: '{}' gets {} and {}", operation.name,
                                   a.dimension.describe(), b.dimension.describe()));
  }
  if (a.certainty == written) return a;
  if (b.certainty == written) return b;
  return a.dimension == b.dimension ? Measure{a.dimension, std::max(a.certainty, b.certainty)}
                                    : Measure{{}, unknown};
}

/// A ratio of like quantities is a bare number again.
Measure settled(Dimension dimension, Measure::Certainty certainty) {
  return {dimension, certainty == written && dimension == dimension::none ? implied : certainty};
}

}  // namespace

Measure measure_of(const Operation& operation, std::span<const Measure> arguments,
                   std::optional<double> exponent) {
  const Measure first = arguments.front();
  const Measure last = arguments.back();
  const Measure::Certainty of_both = std::max(first.certainty, last.certainty);
  switch (operation.dimension_rule) {
    case DimensionRule::plain:
      return {};
    case DimensionRule::kept:
      return common(operation, first, last);
    case DimensionRule::compared:
      common(operation, first, last);
      return {};
    case DimensionRule::product:
      return settled(first.dimension * last.dimension, of_both);
    case DimensionRule::quotient:
      return settled(first.dimension * last.dimension.to_the(-1), of_both);
    case DimensionRule::power:
      return exponent ? settled(first.dimension.to_the(*exponent), first.certainty) : Measure{{}, unknown};
    case DimensionRule::root:
      return settled(first.dimension.to_the(0.5), first.certainty);
    case DimensionRule::chosen:
      return common(operation, arguments[1], last);
    case DimensionRule::sampled:
      // Two coordinates and their scale, as in fractal().
      common(operation, common(operation, first, arguments[1]), arguments[2]);
      if (first.certainty == implied && first.dimension == dimension::length &&
          arguments[2].conflicts_with(first.dimension))
        throw FormulaError(
            fmt::format("'{}' gets {} as its length", operation.name, arguments[2].dimension.describe()));
      return {};
  }
  return {};
}

}  // namespace stencilsim
