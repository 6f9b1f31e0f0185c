// Arithmetic on many signals at once, which lie side by side in the lanes of vectors.
#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

namespace stencilsim::fdtd {

inline constexpr int lane_count = 16;

struct ComplexLanes {
  std::array<float, lane_count> re{};
  std::array<float, lane_count> im{};

  void set(int lane, std::complex<float> value) {
    re[lane] = value.real();
    im[lane] = value.imag();
  }
};

/// The fast Fourier transform Σ a[m]·exp(−2πi·(m + shift)·n/size) of each lane.
class LaneTransform {
 public:
  /// `size` is a power of 2.
  LaneTransform(int size, double shift);

  /// The index at which run() expects the term m.
  [[nodiscard]] int place(int m) const { return places_[m]; }
  /// Replaces the terms by the sums, in the order of n.
  void run(std::span<ComplexLanes> values) const;

 private:
  std::vector<int> places_;
  std::vector<std::complex<float>> roots_;
  std::vector<std::complex<float>> shifts_;
};

inline constexpr int blended_rows = 6;

/// Sets `sums` to the weighted sum of the rows that begin at `rows`, and lie `pitch` apart.
void blend_rows(const float* rows, std::size_t pitch, std::array<float, blended_rows> weights,
                std::span<double> sums);

}  // namespace stencilsim::fdtd
