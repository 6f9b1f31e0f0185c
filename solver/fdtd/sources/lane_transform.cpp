#include "solver/fdtd/sources/lane_transform.hpp"

#include <algorithm>
#include <numbers>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/instruction_set.hpp"

namespace stencilsim::fdtd {
namespace {

std::complex<float> turned_lane(const ComplexLanes& lanes, int lane, std::complex<float> factor) {
  return {lanes.re[lane] * factor.real() - lanes.im[lane] * factor.imag(),
          lanes.re[lane] * factor.imag() + lanes.im[lane] * factor.real()};
}

/// Joins the transforms in the two halves of `values`. `roots` has the first half of the roots of unity.
void join_halves(std::span<ComplexLanes> values, std::span<const std::complex<float>> roots) {
  const std::size_t half = values.size() / 2;
  const std::size_t stride = roots.size() / half;
  for (std::size_t n = 0; n < half; ++n) {
    ComplexLanes& low = values[n];
    ComplexLanes& high = values[half + n];
    const std::complex<float> root = roots[n * stride];
    STENCILSIM_INDEPENDENT_ITERATIONS
    for (int i = 0; i < lane_count; ++i) {
      const std::complex<float> odd = turned_lane(high, i, root);
      high.set(i, {low.re[i] - odd.real(), low.im[i] - odd.imag()});
      low.set(i, {low.re[i] + odd.real(), low.im[i] + odd.imag()});
    }
  }
}

}  // namespace

LaneTransform::LaneTransform(int size, double shift) : places_(size) {
  const double angle = -2 * std::numbers::pi / size;
  for (int n = 0; n < size; ++n) {
    // The index with its bits reversed.
    places_[n] = places_[n / 2] / 2 + n % 2 * size / 2;
    shifts_.emplace_back(std::polar(1.0, angle * shift * n));
    if (2 * n < size) roots_.emplace_back(std::polar(1.0, angle * n));
  }
}

void LaneTransform::run(std::span<ComplexLanes> values) const {
  const cpu::FlushDenormals flush;
  cpu::run_with(cpu::best_instruction_set(), [&] {
    // Two parts are joined as soon as the second is done, while they are still in the cache.
    for (std::size_t done = 2; done <= values.size(); done += 2) {
      for (std::size_t length = 2; (done & (length - 1)) == 0; length *= 2)
        join_halves(values.subspan(done - length, length), roots_);
    }
    for (std::size_t n = 0; n < values.size(); ++n) {
      const std::complex<float> shift = shifts_[n];
      for (int i = 0; i < lane_count; ++i) values[n].set(i, turned_lane(values[n], i, shift));
    }
  });
}

void blend_rows(const float* rows, std::size_t pitch, std::array<float, blended_rows> weights,
                std::span<double> sums) {
  const cpu::FlushDenormals flush;
  cpu::run_with(cpu::best_instruction_set(), [=] {
    for (std::size_t i = 0; i < sums.size(); ++i) {
      float sum = 0;
      for (int row = 0; row < blended_rows; ++row) sum += weights[row] * rows[row * pitch + i];
      sums[i] = sum;
    }
  });
}

}  // namespace stencilsim::fdtd
