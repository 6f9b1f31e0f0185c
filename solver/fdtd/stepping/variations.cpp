#include "solver/fdtd/stepping/variations.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "kernels/core/parallel.hpp"

namespace stencilsim::fdtd {
namespace {

/// What the stored cells before `end` hold, back to the run before. The arrays are by component of E.
struct RunOfConstants {
  int end;
  double e_coefficient = 0;
  std::array<double, 2> conductances{};
  std::array<unsigned, 2> pole_sets{};

  [[nodiscard]] Variations from(const RunOfConstants& other) const {
    return {e_coefficient != other.e_coefficient,
            conductances != other.conductances || pole_sets != other.pole_sets};
  }
};

using Row = std::vector<RunOfConstants>;

Row constants_in_row(const Coefficients& coefficients, int y) {
  const std::vector<const Component*> components = coefficients.polarization().electric();
  Row row;
  for (const auto [first, end, x] : coefficients.equal_cells().runs(y)) {
    RunOfConstants& run = row.emplace_back(RunOfConstants{end});
    for (std::size_t i = 0; i < components.size(); ++i) {
      const Coefficients::Electric found = coefficients.electric(*components[i], x, y);
      // In TE, the coefficient of Ey belongs to a feature.
      if (i == 0) run.e_coefficient = found.e_coefficient;
      run.conductances[i] = found.conductance;
      run.pole_sets[i] = found.pole_set;
    }
  }
  return row;
}

void mark_row(FeatureMap& features, int y, const Row& row, const Row& south) {
  const auto mark = [&](int first, int end, Variations found) {
    if (found.of_base || found.of_features) features.mark_variations({first, y, end - first, 1}, found);
  };
  const RunOfConstants* west = &row.back();
  auto below = south.begin();
  for (int x = 0; const RunOfConstants& run : row) {
    mark(x, x + 1, run.from(*std::exchange(west, &run)));
    for (int end = 0; x < run.end; x = end) {
      if (below->end == x) ++below;
      end = std::min(run.end, below->end);
      mark(x, end, run.from(*below));
    }
  }
}

}  // namespace

void mark_variations(FeatureMap& features, const Coefficients& coefficients, const Slab& slab, int threads) {
  const int height = features.extent().height;
  const auto stored_row = [&](int y) {
    return constants_in_row(coefficients, coefficients.layout().y().point(slab.grid_row(wrapped(y, height))));
  };
  features.assume_uniform(rules::YeeFeatures::conducting | rules::YeeFeatures::dispersive);
  parallel_for(threads, features.blocks().height, [&](int block_row) {
    const int first = block_row * block_side;
    Row south = stored_row(first - 1);
    for (int y = first; y < std::min(height, first + block_side); ++y) {
      Row row = stored_row(y);
      mark_row(features, y, row, south);
      south = std::move(row);
    }
  });
}

}  // namespace stencilsim::fdtd
