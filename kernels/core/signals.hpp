// Maps over tables that have a row for each step: on their way into the sites, and out again.
#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace stencilsim {

struct Term {
  int column;
  double weight;
};

/// Weighted sums of a table's columns. Sum i has the terms from starts[i] to starts[i + 1].
template <class Real>
struct ColumnSums {
  const Real* table;
  int columns;
  const int* starts;
  const Term* terms;

  STENCILSIM_INLINE double operator()(int sum, int row) const {
    const Real* values = table + std::int64_t{row} * columns;
    double total = 0;
    for (int i = starts[sum]; i < starts[sum + 1]; ++i) total += terms[i].weight * values[terms[i].column];
    return total;
  }
};

struct alignas(16) Phasor {
  double re;
  double im;
};

/// Adds samples to running Fourier sums, in the order of the samples however they are grouped into calls.
/// The map's x is a portion of a frequency's channels, and its y counts those portions and the frequencies.
template <class Real>
struct AddToFourierSums {
  static constexpr int portion = 1024;

  /// [sample][channel].
  const Real* samples;
  int sample_count;
  std::int64_t channels;
  /// [sample][frequency].
  const Phasor* phases;
  int frequencies;
  /// [frequency][channel].
  Phasor* sums;

  /// A portion at one frequency. Its pointers are those of its first channel.
  struct Row {
    const Real* samples;
    int sample_count;
    std::int64_t channels;
    const Phasor* phases;
    int frequencies;
    Phasor* sums;
    int length;

    STENCILSIM_INLINE void operator()(int x) const {
      double re = sums[x].re;
      double im = sums[x].im;
      // There is at least one sample. With no test before it, the CPU runs this loop on vectors of channels.
      std::int64_t s = 0;
      do {
        const double value = samples[s * channels + x];
        re += value * phases[s * frequencies].re;
        im += value * phases[s * frequencies].im;
      } while (++s < sample_count);
      sums[x].re = re;
      sums[x].im = im;
    }
  };

  [[nodiscard]] int work_per_point() const { return ceil_div(sample_count, 4); }

  [[nodiscard]] STENCILSIM_INLINE Row row(int y) const {
    const int frequency = y % frequencies;
    const std::int64_t first = std::int64_t{y / frequencies} * portion;
    return {samples + first,
            sample_count,
            channels,
            phases + frequency,
            frequencies,
            sums + frequency * channels + first,
            static_cast<int>(channels - first < portion ? channels - first : portion)};
  }
};

}  // namespace stencilsim
