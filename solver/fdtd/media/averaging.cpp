#include "solver/fdtd/media/averaging.hpp"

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

Normal normal_of(std::span<const Ingredient> ingredients, double Constants::* property, const Mesh& mesh) {
  double mean = 0;
  for (const auto& [share, constants, poles] : ingredients) mean += share.fraction * constants.*property;
  Point gradient{};
  Point variation{};
  for (const auto& [share, constants, poles] : ingredients) {
    for (int a = 0; a < 2; ++a) {
      const double per_length = (constants.*property - mean) * mesh.x().spacing / mesh.axes[a].spacing;
      gradient[a] += per_length * share.gradient[a];
      variation[a] += std::abs(per_length) * share.variation[a];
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
    for (const auto& [share, constants, poles] : ingredients) {
      plain += share.fraction * constants.*property;
      of_inverse += share.fraction / constants.*property;
    }
  }

  [[nodiscard]] double seen_at(double across) const {
    return 1 / (across * of_inverse + (1 - across) / plain);
  }
};

}  // namespace

Mean average(std::span<const Ingredient> ingredients, int direction, const Mesh& mesh) {
  const Means epsilon(ingredients, &Constants::epsilon);
  const Normal normal = normal_of(ingredients, &Constants::epsilon, mesh);
  const double across = normal.diagonal[direction];
  Constants result{.epsilon = epsilon.seen_at(across),
                   .mu = Means(ingredients, &Constants::mu)
                             .seen_at(normal_of(ingredients, &Constants::mu, mesh).diagonal[direction]),
                   .coupling = normal.off_diagonal * (epsilon.of_inverse - 1 / epsilon.plain)};
  // Poles and losses follow the same average of ε(ω), to first order in what they add.
  Permittivity added;
  for (const auto& [share, constants, poles] : ingredients) {
    const double slope = across / std::pow(constants.epsilon, 2) + (1 - across) / std::pow(epsilon.plain, 2);
    const double weight = share.fraction * slope * result.epsilon * result.epsilon;
    result.conductivity += weight * constants.conductivity;
    for (const Pole& pole : poles) added.add(pole, weight);
  }
  return {result, std::move(added.poles), normal.is_of_slanted_film};
}

}  // namespace stencilsim::fdtd
