#include "kernels/stencil/weights.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

namespace stencilsim {
namespace {

int first_of_centred(const std::vector<double>& values) {
  if (values.size() % 2 == 0)
    throw std::invalid_argument("an even number of weights has no middle; give the offset of the first");
  return -static_cast<int>(values.size() / 2);
}

/// The offsets of a line of weights.
Rows line_of(const std::vector<double>& values, int first) {
  return {first, static_cast<int>(values.size())};
}
/// The offsets within a reach, along one axis.
Rows line_within(int before, int after) { return {-before, before + 1 + after}; }

constexpr Rows own_cell{0, 1};

std::vector<Weights::Term> terms_in(Rows x, Rows y, Rows z, const std::vector<double>& values) {
  if (values.empty()) throw std::invalid_argument("a stencil needs at least one weight");
  if (x.count < 0 || y.count < 0 || 1.0 * x.count * y.count * z.count != static_cast<double>(values.size())) {
    throw std::invalid_argument("a stencil of " + std::to_string(x.count) + " x " + std::to_string(y.count) +
                                (z.count == 1 ? "" : " x " + std::to_string(z.count)) + " cells was given " +
                                std::to_string(values.size()) + " weights");
  }
  std::vector<Weights::Term> terms;
  for (int i = 0; i < std::ssize(values); ++i) {
    const int row = i / x.count;
    terms.push_back({x.first + i % x.count, y.first + row % y.count, z.first + row / y.count, values[i]});
  }
  return terms;
}

}  // namespace

Weights::Weights(std::vector<Term> terms) {
  const auto place = [](const Term& term) { return std::tuple(term.dz, term.dy, term.dx); };
  std::ranges::stable_sort(terms, {}, place);
  for (const Term& term : terms) {
    if (!std::isfinite(term.weight)) throw std::invalid_argument("a stencil's weights have to be finite");
    if (!terms_.empty() && place(terms_.back()) == place(term)) {
      terms_.back().weight += term.weight;
    } else {
      terms_.push_back(term);
    }
  }
}

Weights::Weights(Margin reach, const std::vector<double>& values)
    : Weights(terms_in(line_within(reach.west, reach.east), line_within(reach.south, reach.north),
                       line_within(reach.below, reach.above), values)) {}

Weights Weights::along_x(const std::vector<double>& values) {
  return along_x(values, first_of_centred(values));
}
Weights Weights::along_y(const std::vector<double>& values) {
  return along_y(values, first_of_centred(values));
}
Weights Weights::along_z(const std::vector<double>& values) {
  return along_z(values, first_of_centred(values));
}

Weights Weights::along_x(const std::vector<double>& values, int first) {
  return Weights(terms_in(line_of(values, first), own_cell, own_cell, values));
}
Weights Weights::along_y(const std::vector<double>& values, int first) {
  return Weights(terms_in(own_cell, line_of(values, first), own_cell, values));
}
Weights Weights::along_z(const std::vector<double>& values, int first) {
  return Weights(terms_in(own_cell, own_cell, line_of(values, first), values));
}

Margin Weights::reach() const {
  Margin reach;
  for (const Term& term : terms_)
    reach = reach | Margin{-term.dx, term.dx, -term.dy, term.dy, -term.dz, term.dz};
  return reach;
}

Weights operator+(const Weights& a, const Weights& b) {
  std::vector<Weights::Term> terms = a.terms_;
  terms.insert(terms.end(), b.terms_.begin(), b.terms_.end());
  return Weights(std::move(terms));
}

Weights operator*(double factor, const Weights& weights) { return Weights::along_x({factor}) * weights; }

Weights operator*(const Weights& a, const Weights& b) {
  std::vector<Weights::Term> terms;
  for (const Weights::Term& outer : a.terms_) {
    for (const Weights::Term& inner : b.terms_)
      terms.push_back(
          {outer.dx + inner.dx, outer.dy + inner.dy, outer.dz + inner.dz, outer.weight * inner.weight});
  }
  return Weights(std::move(terms));
}

std::vector<double> derivative_weights(int derivative, const std::vector<double>& points, double at) {
  if (derivative < 0 || derivative >= std::ssize(points))
    throw std::invalid_argument("the n-th derivative needs n >= 0, and more than n points");
  // A point's weight is the derivative of its Lagrange polynomial, which is built up one factor at a time.
  std::vector<double> weights;
  for (const double& own : points) {
    std::vector<long double> derivatives(derivative + 1);
    derivatives.front() = 1;
    for (const double& other : points) {
      if (&other == &own) continue;
      if (other == own) throw std::invalid_argument("the points of a finite difference have to differ");
      const long double root = other;
      for (int n = derivative; n >= 0; --n)
        derivatives[n] = ((at - root) * derivatives[n] + (n > 0 ? n * derivatives[n - 1] : 0)) / (own - root);
    }
    weights.push_back(static_cast<double>(derivatives.back()));
  }
  return weights;
}

std::vector<double> central_weights(int derivative, int order, double spacing) {
  if (derivative < 0 || order < 2 || order % 2 != 0 || !(spacing > 0)) {
    throw std::invalid_argument(
        "a central difference needs a derivative from 0 on, an even order from 2 on and a positive spacing");
  }
  const int radius = derivative == 0 ? 0 : (derivative + order - 1) / 2;
  std::vector<double> points(2 * radius + 1);
  std::iota(points.begin(), points.end(), -radius);
  const std::vector<double> rounded = derivative_weights(derivative, points);
  // Rounding must not break the symmetry, or an odd derivative would read the cell itself.
  const double sign = derivative % 2 == 0 ? 1 : -1;
  std::vector<double> weights;
  for (int i = 0; i <= 2 * radius; ++i)
    weights.push_back((rounded[i] + sign * rounded[2 * radius - i]) / 2 / std::pow(spacing, derivative));
  return weights;
}

}  // namespace stencilsim
