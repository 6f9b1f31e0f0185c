// A sum of plane waves with random phases. Wavenumbers k are in cycles per LENGTH. The variance per area of
// the plane of k is constant up to k = 1, and falls as k^(2·DIMENSION − 6) beyond.
#include "solver/case/formula/fractal.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "kernels/core/philox.hpp"
#include "solver/case/formula/unit_check.hpp"

namespace stencilsim {
namespace {

using expression::Expr;

/// A ring in the plane of k, whose waves have one amplitude.
struct WaveRing {
  double inner;
  double outer;
  int waves;
  double variance;
};

/// A line sees each wave at a lower wavenumber than its own, so the rings reach well beyond the 256 up to
/// which the spectrum along a line is to hold.
std::vector<WaveRing> wave_rings(double dimension) {
  constexpr int half_octaves = 20;
  constexpr int waves_in_disc = 36;
  constexpr int waves_in_ring = 11;
  std::vector<WaveRing> rings{{0, 1, waves_in_disc, 0.5}};
  for (int n = 0; n < half_octaves; ++n) {
    const double inner = rings.back().outer;
    const double outer = inner * std::numbers::sqrt2;
    const double variance = std::pow(inner * outer, dimension - 2) * std::log(outer / inner);
    rings.push_back({inner, outer, waves_in_ring, variance});
  }
  double total = 0;
  for (const WaveRing& ring : rings) total += ring.variance;
  for (WaveRing& ring : rings) ring.variance /= total;
  return rings;
}

// A wave has the shape (f·(f − 1))² over each period 0 ≤ f < 1. That is a cosine but for 0.4 % of its
// variance, and unlike a cosine it vectorises and has the same bits on every device.
constexpr double wave_mean = 1.0 / 30;
constexpr double wave_variance = 1.0 / 2100;

Expr plus_wave(Expr sum, Expr cycles) {
  const Expr part = cycles - apply(expression::Op::floor, cycles);
  const Expr arch = part * (part + -1.0);
  return fused(arch, arch, sum);
}

/// The waves of a ring share out its area and the directions evenly, so that few of them give a smooth
/// spectrum.
Expr sum_over(const WaveRing& ring, int number, std::uint64_t seed, Expr x, Expr y) {
  expression::Graph& graph = x.graph();
  const double first_direction = uniform_noise(seed, number, -1);
  Expr sum = graph.constant(-ring.waves * wave_mean);
  for (int wave = 0; wave < ring.waves; ++wave) {
    const auto random = [&](int which) { return uniform_noise(seed, number, 3 * wave + which); };
    const double k = std::sqrt(
        std::lerp(ring.inner * ring.inner, ring.outer * ring.outer, (wave + random(0)) / ring.waves));
    const double angle =
        std::numbers::pi * (first_direction + wave * std::numbers::phi + random(1) / ring.waves);
    const Expr along_y = fused(graph.constant(k * std::sin(angle)), y, graph.constant(random(2)));
    sum = plus_wave(sum, fused(graph.constant(k * std::cos(angle)), x, along_y));
  }
  return sum;
}

double fractal_constant(Expr argument, const char* name) {
  if (!argument.is_uniform())
    throw FormulaError(fmt::format("in fractal(x, y, LENGTH, DIMENSION, SEED), {} must be a constant", name));
  return argument.node().value;
}

}  // namespace

Expr fractal_field(std::span<const Expr> arguments) {
  const double length = fractal_constant(arguments[2], "LENGTH");
  const double dimension = fractal_constant(arguments[3], "DIMENSION");
  const double seed = fractal_constant(arguments[4], "SEED");
  if (!(length > 0 && std::isfinite(length)))
    throw FormulaError(
        fmt::format("the LENGTH of a fractal must be finite and greater than 0, not {}", length));
  if (!(dimension >= 1 && dimension <= 2))
    throw FormulaError(fmt::format("the DIMENSION of a fractal must lie between 1 and 2, not {}", dimension));
  if (!(std::abs(seed) <= 1e15) || seed != std::round(seed))
    throw FormulaError(
        fmt::format("the SEED of a fractal must be a whole number of at most 15 digits, not {}", seed));

  const Expr x = 1 / length * arguments[0];
  const Expr y = 1 / length * arguments[1];
  Expr field = x.graph().constant(0);
  for (int number = 0; const WaveRing& ring : wave_rings(dimension)) {
    const double amplitude = std::sqrt(ring.variance / ring.waves / wave_variance);
    field = fused(x.graph().constant(amplitude),
                  sum_over(ring, number++, static_cast<std::int64_t>(seed), x, y), field);
  }
  return apply(expression::Op::copy, field);
}

}  // namespace stencilsim
