#include "solver/fdtd/media/averaging.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stencilsim::fdtd {
namespace {

/// The projector onto the interface's normal.
struct Normal {
  std::array<double, 3> diagonal{};
  double off_diagonal = 0;
  bool is_of_slanted_film = false;
};

/// `property` gives a number of each ingredient, whose gradient the normal follows.
template <class Property>
Normal normal_of(std::span<const Ingredient> ingredients, const Property& property, const Mesh& mesh) {
  double mean = 0;
  for (const Ingredient& one : ingredients) mean += one.share.fraction * property(one);
  Point gradient{};
  Point variation{};
  for (const Ingredient& one : ingredients) {
    for (int a = 0; a < 2; ++a) {
      const double per_length = (property(one) - mean) * mesh.x().spacing / mesh.axes[a].spacing;
      gradient[a] += per_length * one.share.gradient[a];
      variation[a] += std::abs(per_length) * one.share.variation[a];
    }
  }
  // The two faces of a film cancel in the gradient. Their slope's sign is then not known.
  const bool is_film = std::hypot(gradient[0], gradient[1]) < 0.5 * std::hypot(variation[0], variation[1]);
  const auto [x, y] = is_film ? variation : gradient;
  const double squared = x * x + y * y;
  if (squared == 0) return {};
  return {{x * x / squared, y * y / squared, 0},
          is_film ? 0 : x * y / squared,
          is_film && x * y > 0.02 * squared};
}

struct Means {
  double plain = 0;
  double of_inverse = 0;

  Means(std::span<const Ingredient> ingredients, double Constants::* property) {
    for (const auto& [share, constants, poles, deviator] : ingredients) {
      plain += share.fraction * constants.*property;
      of_inverse += share.fraction / constants.*property;
    }
  }

  [[nodiscard]] double seen_at(double across) const {
    return 1 / (across * of_inverse + (1 - across) / plain);
  }
};

double epsilon_of(const Ingredient& one) { return one.constants.epsilon; }

double mean_mu(std::span<const Ingredient> ingredients, int direction, const Mesh& mesh) {
  const Normal normal = normal_of(ingredients, [](const Ingredient& one) { return one.constants.mu; }, mesh);
  return Means(ingredients, &Constants::mu).seen_at(normal.diagonal[direction]);
}

/// Poles and losses follow the average of ε(ω), to first order in what they add. `weight` gives an
/// ingredient's part in that: its share of the cell, times its |E|² over that of the mean field.
template <class Weight>
Mean with_responses(Constants constants, std::span<const Ingredient> ingredients, const Normal& normal,
                    const Weight& weight) {
  Permittivity added;
  for (const Ingredient& one : ingredients) {
    const double part = weight(one);
    constants.conductivity += part * one.constants.conductivity;
    for (const Pole& pole : one.poles) added.add(pole, part);
  }
  return {constants, std::move(added.poles), normal.is_of_slanted_film};
}

/// A permittivity as the map from what is continuous at an interface, D across it and E along it, to the
/// other two components. The mean of that map is exact for thin layers (Kottke's average).
struct LayerResponse {
  /// 1/εnn, εnt/εnn, and εtt − εnt²/εnn.
  double inverse_across = 0;
  double shear = 0;
  double along = 0;

  static LayerResponse of(const Ingredient& one, Point normal) {
    const Deviator own = turned(one.deviator, {normal[0], -normal[1]});
    const double across = one.constants.epsilon + own.xx;
    return {1 / across, own.xy / across, one.constants.epsilon - own.xx - own.xy * own.xy / across};
  }

  /// Turns a deviator by the angle of a unit vector.
  static Deviator turned(Deviator deviator, Point by) {
    const double cosine = by[0] * by[0] - by[1] * by[1];
    const double sine = 2 * by[0] * by[1];
    return {cosine * deviator.xx - sine * deviator.xy, sine * deviator.xx + cosine * deviator.xy};
  }

  [[nodiscard]] Substance substance(Point normal) const {
    const double across = 1 / inverse_across;
    const double tangential = along + shear * shear * across;
    return {{(across + tangential) / 2}, turned({(across - tangential) / 2, shear * across}, normal)};
  }
  [[nodiscard]] double squared_field(double d_across, double e_along) const {
    return std::pow(inverse_across * d_across - shear * e_along, 2) + e_along * e_along;
  }
};

/// Two crystals may differ in their axes alone, so this follows whichever part of the tensor varies most.
Normal normal_of_crystals(std::span<const Ingredient> ingredients, const Mesh& mesh) {
  using Part = double (*)(const Ingredient&);
  const std::array<Part, 3> parts{epsilon_of, [](const Ingredient& one) { return one.deviator.xx; },
                                  [](const Ingredient& one) { return one.deviator.xy; }};
  const auto spread = [&](Part part) {
    const auto [least, most] = std::ranges::minmax(ingredients, {}, part);
    return part(most) - part(least);
  };
  return normal_of(ingredients, std::ranges::max(parts, {}, spread), mesh);
}

Mean average_of_crystals(std::span<const Ingredient> ingredients, int direction, const Mesh& mesh) {
  const Normal normal = normal_of_crystals(ingredients, mesh);
  const double mu = mean_mu(ingredients, direction, mesh);
  if (normal.diagonal[0] + normal.diagonal[1] == 0 || direction == 2) {
    Substance plain;
    for (const auto& [share, constants, poles, deviator] : ingredients) {
      plain.epsilon += share.fraction * constants.epsilon;
      plain.deviator.xx += share.fraction * deviator.xx;
      plain.deviator.xy += share.fraction * deviator.xy;
    }
    return with_responses(seen_along(direction, {.epsilon = plain.epsilon, .mu = mu}, plain.deviator),
                          ingredients, normal, [](const Ingredient& one) { return one.share.fraction; });
  }
  const Point n{std::sqrt(normal.diagonal[0]),
                std::copysign(std::sqrt(normal.diagonal[1]), normal.off_diagonal)};
  LayerResponse mean;
  for (const Ingredient& one : ingredients) {
    const LayerResponse own = LayerResponse::of(one, n);
    mean.inverse_across += one.share.fraction * own.inverse_across;
    mean.shear += one.share.fraction * own.shear;
    mean.along += one.share.fraction * own.along;
  }
  // The fields of a unit D along this component's axis.
  const double d_across = n[direction];
  const double e_along = ((direction == 0 ? -n[1] : n[0]) - mean.shear * d_across) / mean.along;
  const Substance layered = mean.substance(n);
  return with_responses(seen_along(direction, {.epsilon = layered.epsilon, .mu = mu}, layered.deviator),
                        ingredients, normal, [&](const Ingredient& one) {
                          return one.share.fraction *
                                 LayerResponse::of(one, n).squared_field(d_across, e_along) /
                                 mean.squared_field(d_across, e_along);
                        });
}

std::vector<Ingredient> without_responses(std::span<const Ingredient> ingredients) {
  std::vector<Ingredient> bare(ingredients.begin(), ingredients.end());
  for (Ingredient& one : bare) {
    one.constants.conductivity = 0;
    one.poles = {};
  }
  return bare;
}

}  // namespace

Constants seen_along(int direction, Constants constants, Deviator deviator) {
  if (!deviator) return constants;
  const std::array diagonal{constants.epsilon + deviator.xx, constants.epsilon - deviator.xx};
  if (direction == 2) {
    constants.epsilon_across = diagonal[1];
    return constants;
  }
  const double determinant = diagonal[0] * diagonal[1] - deviator.xy * deviator.xy;
  constants.epsilon = determinant / diagonal[1 - direction];
  constants.epsilon_across = determinant / diagonal[direction];
  constants.coupling = -deviator.xy / determinant;
  return constants;
}

Mean average(std::span<const Ingredient> ingredients, int direction, const Mesh& mesh) {
  if (std::ranges::any_of(ingredients, [](const Ingredient& one) { return bool(one.deviator); }))
    return average_of_crystals(ingredients, direction, mesh);
  const Means epsilon(ingredients, &Constants::epsilon);
  const Normal normal = normal_of(ingredients, epsilon_of, mesh);
  const double across = normal.diagonal[direction];
  const Constants result{.epsilon = epsilon.seen_at(across),
                         .mu = mean_mu(ingredients, direction, mesh),
                         .coupling = normal.off_diagonal * (epsilon.of_inverse - 1 / epsilon.plain)};
  return with_responses(result, ingredients, normal, [&](const Ingredient& one) {
    const double slope =
        across / std::pow(one.constants.epsilon, 2) + (1 - across) / std::pow(epsilon.plain, 2);
    return one.share.fraction * slope * result.epsilon * result.epsilon;
  });
}

std::vector<Contribution> contributions_to_average(std::span<const Ingredient> ingredients, int direction,
                                                   const Mesh& mesh) {
  std::vector<Ingredient> bare = without_responses(ingredients);
  std::vector<Contribution> all;
  for (std::size_t i = 0; i < bare.size(); ++i) {
    const Ingredient& one = ingredients[i];
    if (one.constants.conductivity == 0 && one.poles.empty()) continue;
    const Ingredient without = std::exchange(bare[i], one);
    Mean mean = average(bare, direction, mesh);
    all.push_back(
        {one.share.label, one.share.fraction, {0, mean.constants.conductivity, std::move(mean.poles)}});
    bare[i] = without;
  }
  return all;
}

Kerr average_kerr(std::span<const Ingredient> ingredients, std::span<const double> chi3, int direction,
                  const Mesh& mesh) {
  std::vector<Ingredient> bare = without_responses(ingredients);
  Kerr kerr;
  for (std::size_t i = 0; i < bare.size(); ++i) {
    if (chi3[i] == 0 || bare[i].share.fraction == 0) continue;
    // A conductivity is weighted by the ingredient's share times its |E|², and the Kerr effect by |E|⁴.
    bare[i].constants.conductivity = 1;
    const double weight = average(bare, direction, mesh).constants.conductivity;
    bare[i].constants.conductivity = 0;
    kerr.own += chi3[i] * weight * weight / bare[i].share.fraction;
    kerr.cross += chi3[i] * weight;
  }
  return kerr;
}

}  // namespace stencilsim::fdtd
