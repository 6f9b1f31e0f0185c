#include "solver/fdtd/sources/filter_bank.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim::fdtd {
namespace {

/// Samples in a period of the band's top frequency. The spline's images are then under 10⁻⁵ there.
constexpr double tabulated_per_period = 8;
/// A waveform of the user's may have kinks, and so more beyond its band.
constexpr double for_kinks = 3;
constexpr double longest_sample_stride = 1 << 12;
/// Lines weaker than this fraction of the strongest are left out.
constexpr double faint_line = 5e-7;

int sample_stride(const Waveform& waveform, const Space& space) {
  const double top = space.band.high * (std::isfinite(waveform.band_limit) ? 1 : for_kinks);
  return static_cast<int>(
      std::clamp(1 / (tabulated_per_period * top * space.clock.step), 1.0, longest_sample_stride));
}

/// A running mean over `stride` steps, applied once for each of the rows that the spline blends.
std::vector<double> discrete_spline(int stride) {
  std::vector<double> spline(blended_rows * stride);
  spline[0] = 1;
  for (int pass = 0; pass < blended_rows; ++pass) {
    const std::vector<double> before = spline;
    double sum = 0;
    for (int i = 0; i < std::ssize(spline); ++i) {
      sum += before[i] - (i >= stride ? before[i - stride] : 0);
      spline[i] = sum / stride;
    }
  }
  return spline;
}

}  // namespace

double smooth_rise(double x) { return x <= 0 ? 0 : std::erfc(7 * (0.5 - x)) / 2; }

FilterBank::FilterBank(const Waveform& waveform, Filters filters, const Space& space)
    : waveform_(waveform.value),
      filters_(std::move(filters)),
      time_step_(space.clock.step),
      threads_(space.materials.options().threads),
      stride_(sample_stride(waveform, space)),
      spline_(discrete_spline(stride_)) {}

double FilterBank::input(std::int64_t sample) const {
  double sum = 0;
  for (int i = 0; i <= 2 * spline_center(); ++i)
    sum += spline_[i] * waveform_(static_cast<double>(sample * stride_ + i - spline_center()) * time_step_);
  return sum;
}

std::vector<FilterBank::Line> FilterBank::spectrum(const Frame& frame, double& peak) const {
  std::vector<double> inputs(frame.size);
  peak = 0;
  for (int n = 0; n < frame.size; ++n) {
    // A formula need not be finite beyond the run's end.
    const double window = frame.window(n);
    const double value = window > 0 ? window * input(frame.first + n) : 0;
    inputs[n] = std::isfinite(value) ? value : 0;
    peak = std::max(peak, std::abs(inputs[n]));
  }
  if (peak == 0) return {};
  const double half_bin = std::numbers::pi / frame.size;
  const LaneTransform transform(frame.size, 0);
  std::vector<ComplexLanes> sums(frame.size);
  for (int n = 0; n < frame.size; ++n)
    sums[transform.place(n)].set(0, std::complex<float>(inputs[n] / peak * std::polar(1.0, -half_bin * n)));
  transform.run(sums);

  std::vector<Line> lines;
  float strongest = 0;
  for (int bin = 0; bin < frame.size / 2; ++bin) {
    // The upper half of what the samples can hold is faded out.
    const double passed = smooth_rise(2 - (4.0 * bin + 2) / frame.size);
    const double phase = half_bin * (bin + 0.5);
    const double droop = std::pow(std::sin(phase) / (stride_ * std::sin(phase / stride_)), 2 * blended_rows);
    lines.push_back(
        {bin, std::complex(sums[bin].re[0], -sums[bin].im[0]) * static_cast<float>(passed / droop)});
    strongest = std::max(strongest, std::abs(lines.back().amplitude));
  }
  std::erase_if(lines, [&](const Line& line) { return std::abs(line.amplitude) < faint_line * strongest; });
  return lines;
}

void FilterBank::tabulate(const Frame& frame, std::int64_t first, int rows,
                          std::span<const std::array<int, 2>> products, Table& table) const {
  const std::vector<Line> lines = spectrum(frame, table.peak);
  const auto line_count = static_cast<int>(lines.size());
  const std::size_t factor_count = filters_.factor_count;
  std::vector<std::complex<float>> factors(lines.size() * factor_count);
  parallel_for(threads_, line_count, [&](int i) {
    const cpu::FlushDenormals flush;
    std::vector<std::complex<double>> exact(factor_count);
    filters_.factors((lines[i].bin + 0.5) / (frame.size * interval()), exact);
    for (std::size_t j = 0; j < factor_count; ++j)
      factors[i * factor_count + j] = std::complex<float>(exact[j]);
  });

  // The bin b is the conjugate of the bin size − 1 − b, so the even bins hold everything. Their transform has
  // the first half of the output as its real part, and the second half as its imaginary part.
  const int half = frame.size / 2;
  const LaneTransform transform(half, 0.25);
  const auto count = static_cast<int>(products.size());
  const auto scale = static_cast<float>(table.peak / half);
  table.pitch = round_up(count, lane_count);
  table.values.resize(table.pitch * rows);
  parallel_for(threads_, ceil_div(count, lane_count), [&](int strip) {
    const cpu::FlushDenormals flush;
    std::vector<ComplexLanes> sums(half);
    for (int i = 0; i < line_count; ++i) {
      const auto [bin, amplitude] = lines[i];
      ComplexLanes& term = sums[transform.place((bin % 2 == 0 ? bin : frame.size - 1 - bin) / 2)];
      for (int lane = 0; lane < std::min(lane_count, count - strip * lane_count); ++lane) {
        const auto [a, b] = products[strip * lane_count + lane];
        const std::complex<float> value =
            amplitude * factors[i * factor_count + a] * factors[i * factor_count + b];
        term.set(lane, bin % 2 == 0 ? value : std::conj(value));
      }
    }
    transform.run(sums);
    for (int row = 0; row < rows; ++row) {
      const std::int64_t n = first + row - frame.first;
      std::array<float, lane_count> samples = n < half ? sums[n].re : sums[n - half].im;
      for (float& sample : samples) sample *= scale;
      std::ranges::copy(samples, &table.values[row * table.pitch + strip * lane_count]);
    }
  });
}

std::int64_t FilterBank::spline_phase(std::int64_t step) const {
  return ((step + spline_center()) % stride_ + stride_) % stride_;
}

std::int64_t FilterBank::first_sample(std::int64_t step) const {
  return (step + spline_center() - spline_phase(step)) / stride_ - (blended_rows - 1);
}

std::array<float, blended_rows> FilterBank::weights(std::int64_t step) const {
  const std::int64_t phase = spline_phase(step);
  std::array<float, blended_rows> all{};
  for (int row = 0; row < blended_rows; ++row)
    all[row] = static_cast<float>(stride_ * spline_[phase + (blended_rows - 1 - row) * stride_]);
  return all;
}

}  // namespace stencilsim::fdtd
