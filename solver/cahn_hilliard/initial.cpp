#include "solver/cahn_hilliard/initial.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "kernels/core/parallel.hpp"
#include "kernels/core/philox.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// Every whole number up to here is a float64.
constexpr double max_seed = 9007199254740991;
constexpr double draws_per_half = 1U << 31;

/// Step 0 of the cell's random stream.
std::uint32_t draw(std::uint64_t seed, Extent extent, int x, int y) {
  return philox(seed, std::uint64_t{1} * y * extent.width + x, 0).word[0];
}

/// Summed in integers, so that it does not depend on the order.
double mean_draw(std::uint64_t seed, Extent extent, int threads) {
  std::vector<std::uint64_t> rows(extent.height);
  parallel_rows(threads, extent.height, extent.width, [&](int y) {
    std::uint64_t sum = 0;
    for (int x = 0; x < extent.width; ++x) sum += draw(seed, extent, x, y);
    rows[y] = sum;
  });
  const auto cells = static_cast<std::uint64_t>(extent.cells());
  std::uint64_t quotient = 0;
  std::uint64_t remainder = 0;
  for (const std::uint64_t sum : rows) {
    quotient += (remainder + sum) / cells;
    remainder = (remainder + sum) % cells;
  }
  return static_cast<double>(quotient) + static_cast<double>(remainder) / static_cast<double>(cells);
}

}  // namespace

schema::Keys initial_keys() {
  using namespace schema;
  const Keys parts{required("value", formula_of_position(), "c, as a number or a formula of x and y"),
                   with_default("noise", number({}, not_negative), "0",
                                "adds uniform noise in plus or minus this, without a mean"),
                   planned("file"),
                   planned("dataset"),
                   planned("range"),
                   planned("min"),
                   planned("max"),
                   planned("shapes")};
  return {required("initial", record(parts, {"value"}), "c at t = 0, such as {value: 0, noise: 0.1}"),
          with_default("seed", integer(-max_seed, max_seed), "0", "of all random numbers")};
}

Initial::Initial(const Value& root)
    : value_(root["initial"]["value"]),
      noise_(root["initial"]["noise"].number()),
      seed_(root["seed"].integer()) {}

std::function<double(int, int)> Initial::field(const Mesh& mesh, int threads) const {
  const double mean = noise_ > 0 ? mean_draw(seed_, mesh.extent(), threads) : 0;
  return [this, mesh, mean](int i, int j) {
    const double x = mesh.x().position(i + 0.5);
    const double y = mesh.y().position(j + 0.5);
    const double value = value_.formula()(x, y);
    if (!std::isfinite(value)) value_.fail(fmt::format("is not finite at x = {:.6g}, y = {:.6g}", x, y));
    return noise_ > 0 ? value + noise_ * (draw(seed_, mesh.extent(), i, j) - mean) / draws_per_half : value;
  };
}

}  // namespace stencilsim::cahn_hilliard
