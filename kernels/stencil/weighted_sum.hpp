// The formula of a stencil that is given as weights.
#pragma once

#include "kernels/core/extent.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim::detail {

template <class Real>
struct WeightedSum {
  struct alignas(16) Term {
    Real weight;
    int dx;
    int dy;
  };

  Margin reach;
  /// The terms lie in the device's memory.
  const Term* terms;
  /// Each term's dz. It lies apart, so that a term stays within 16 bytes and 2D stencils never load it.
  const int* planes;
  int count;
  /// The first terms once more. A kernel's parameters do not compete with its cells for shared memory's data
  /// path.
  static constexpr int most_held = 32;
  Term held_terms[most_held] = {};
  int held_planes[most_held] = {};

  /// Writes the sums for a batch of cells, row by row. The batch's columns lie `Stride` apart. The cells
  /// share the cost of fetching each term, and the loops over them are unrolled, so that the sums stay in
  /// registers.
  template <int Columns, int Rows, int Stride, bool TakesHeld = false, class Cell>
  STENCILSIM_INLINE void sum_batch(const Cell& first, int pitch, Real* out) const {
    Real sums[Columns * Rows];
    for_constants<Columns * Rows>([&]<int I>() { sums[I] = 0; });
    const auto add = [&](Term term, int dz) {
      const Real& of_first = first(term.dx, term.dy, dz);
      for_constants<Columns * Rows>([&]<int I>() {
        sums[I] = fused(term.weight, (&of_first)[I / Columns * pitch + I % Columns * Stride], sums[I]);
      });
    };
    const int held = !TakesHeld ? 0 : count < most_held ? count : most_held;
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (int i = 0; i < held; ++i) add(held_terms[i], held_planes[i]);
    for (int i = held; i < count; ++i) add(term_at(i), planes[i]);
    for_constants<Columns * Rows>([&]<int I>() { out[I] = sums[I]; });
  }

  template <class Cell>
  STENCILSIM_INLINE Real operator()(const Cell& cell) const {
    Real sum = 0;
    sum_batch<1, 1, 1>(cell, 0, &sum);
    return sum;
  }

 private:
  /// nvcc would load a float64 term in two parts, which compete with the cells for shared memory's data path.
  [[nodiscard]] STENCILSIM_INLINE Term term_at(int i) const {
#ifdef __CUDA_ARCH__
    const uint4 bytes = reinterpret_cast<const uint4*>(terms)[i];
    Term term;
    memcpy(&term, &bytes, sizeof term);
    return term;
#else
    return terms[i];
#endif
  }
};

}  // namespace stencilsim::detail
