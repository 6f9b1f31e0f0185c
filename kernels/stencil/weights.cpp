#include "kernels/stencil/weights.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

namespace stencilsim {
namespace {

int first_of_centred(const std::vector<double>& values) {
  if (values.size() % 2 == 0)
    throw std::invalid_argument("an even number of weights has no middle; give the offset of the first");
  return -static_cast<int>(values.size() / 2);
}

std::vector<Weights::Term> terms_in(Region region, const std::vector<double>& values) {
  if (values.empty()) throw std::invalid_argument("a stencil needs at least one weight");
  if (region.width < 0 || Extent{region.width, region.height}.cells() != std::ssize(values)) {
    throw std::invalid_argument("a stencil of " + std::to_string(region.width) + " x " +
                                std::to_string(region.height) + " cells was given " +
                                std::to_string(values.size()) + " weights");
  }
  std::vector<Weights::Term> terms;
  for (int i = 0; i < std::ssize(values); ++i)
    terms.push_back({region.x + i % region.width, region.y + i / region.width, values[i]});
  return terms;
}

}  // namespace

Weights::Weights(std::vector<Term> terms) {
  const auto place = [](const Term& term) { return std::pair(term.dy, term.dx); };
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
    : Weights(terms_in(Region{0, 0, 1, 1}.grown(reach), values)) {}

Weights Weights::along_x(const std::vector<double>& values) {
  return along_x(values, first_of_centred(values));
}
Weights Weights::along_y(const std::vector<double>& values) {
  return along_y(values, first_of_centred(values));
}

Weights Weights::along_x(const std::vector<double>& values, int first) {
  return Weights(terms_in({first, 0, static_cast<int>(values.size()), 1}, values));
}

Weights Weights::along_y(const std::vector<double>& values, int first) {
  return Weights(terms_in({0, first, 1, static_cast<int>(values.size())}, values));
}

Margin Weights::reach() const {
  Margin reach;
  for (const Term& term : terms_) {
    reach = {std::max(reach.west, -term.dx), std::max(reach.east, term.dx), std::max(reach.south, -term.dy),
             std::max(reach.north, term.dy)};
  }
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
      terms.push_back({outer.dx + inner.dx, outer.dy + inner.dy, outer.weight * inner.weight});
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
