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

/// The channels of a Fourier sum that a GPU's thread takes. They share the loads of the phases.
inline constexpr int channels_per_thread = 4;

/// Adds samples to running Fourier sums, in the order of the samples however they are grouped into calls.
/// The map's y counts the portions of the channels, and the frequencies.
template <class Real>
struct AddToFourierSums {
#ifdef __CUDA_ARCH__
  static constexpr int each = channels_per_thread;
#else
  static constexpr int each = 1;
#endif

  /// [sample][channel].
  const Real* samples;
  int sample_count;
  std::int64_t channels;
  /// [sample][frequency].
  const Phasor* phases;
  int frequencies;
  /// [frequency][channel].
  Phasor* sums;
  /// The map's width.
  int width;

  /// A portion at one frequency. Its pointers are those of its first channel.
  struct Row {
    const Real* samples;
    int sample_count;
    std::int64_t channels;
    const Phasor* phases;
    int frequencies;
    Phasor* sums;
    int count;
    int length;

    STENCILSIM_INLINE void operator()(int x) const {
      const auto has = [&](int i) { return i == 0 || x + i * length < count; };
      // Beyond the portion's end, the first channel stands in, so that no load needs a test.
      const auto at = [&](int i) { return has(i) ? x + i * length : x; };
      double re[each];
      double im[each];
      for (int i = 0; i < each; ++i) {
        re[i] = sums[at(i)].re;
        im[i] = sums[at(i)].im;
      }
      // There is at least one sample. With no test before it, the CPU runs this loop on vectors of channels.
      std::int64_t s = 0;
      STENCILSIM_LOADS_AHEAD
      do {
        for (int i = 0; i < each; ++i) {
          const double value = samples[s * channels + at(i)];
          re[i] += value * phases[s * frequencies].re;
          im[i] += value * phases[s * frequencies].im;
        }
      } while (++s < sample_count);
      for (int i = 0; i < each; ++i) {
        if (!has(i)) continue;
        sums[at(i)].re = re[i];
        sums[at(i)].im = im[i];
      }
    }
  };

  [[nodiscard]] int work_per_point() const { return ceil_div(sample_count, 4); }

  [[nodiscard]] STENCILSIM_INLINE Row row(int y) const {
    const int frequency = y % frequencies;
    const int portion = each * width;
    const std::int64_t first = std::int64_t{y / frequencies} * portion;
    const auto count = static_cast<int>(channels - first < portion ? channels - first : portion);
    return {samples + first, sample_count,
            channels,        phases + frequency,
            frequencies,     sums + frequency * channels + first,
            count,           count < width ? count : width};
  }
};

}  // namespace stencilsim
