#pragma once

#include <algorithm>
#include <complex>
#include <utility>
#include <vector>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/recording/add_to_sums.hpp"
#include "solver/fdtd/recording/gauge_sums.hpp"
#include "solver/fdtd/recording/mixer.hpp"
#include "solver/fdtd/recording/phase_table.hpp"
#include "solver/output/archive.hpp"
#include "solver/run/ranks.hpp"

namespace stencilsim::fdtd {

/// The running DFT of one request. Samples wait in a buffer, so that the sums are read and written once for
/// many samples. A rank holds its own rows of a map, and what its own taps add to each channel.
template <class Real>
class FourierSums {
 public:
  FourierSums(const Grid& grid, const SpectrumRequest& request, Rows own_rows)
      : device_(grid.device()),
        team_(grid.team()),
        whole_(request),
        request_(request.within(own_rows)),
        phase_table_(request.sampling),
        mixer_(device_, request.channels),
        capacity_(capacity_on(device_, request_)),
        samples_(device_, capacity_ * request_.size()),
        phases_(device_, capacity_ * frequencies()),
        sums_(device_, 2 * request_.size() * frequencies()),
        gauges_(grid, whole_, request_, capacity_) {
    waiting_phases_.reserve(phases_.size());
  }

  static double bytes(const SpectrumRequest& request) {
    return static_cast<double>(request.size()) *
           static_cast<double>(capacity(request) * sizeof(Real) +
                               request.sampling.frequencies.size() * sizeof(Phasor));
  }

  /// This rank's part of the request.
  [[nodiscard]] const SpectrumRequest& request() const { return request_; }

  /// Where the device is to write the samples of `count` steps, from this one on. They must fit into room().
  Real* next_samples(std::int64_t step, int count) {
    for (int i = 0; i < count; ++i, step += request_.sampling.stride) {
      phase_table_.add_phases(step, waiting_phases_);
      gauges_.expect(step);
      last_step_ = step;
    }
    last_row_ = waiting_ + count - 1;
    return samples_.data() + std::exchange(waiting_, waiting_ + count) * request_.size();
  }

  /// How many more samples fit into the buffer: at least 1, since a full buffer is flushed first.
  int room() {
    if (waiting_ == capacity_) flush();
    return capacity_ - waiting_;
  }

  /// Samples the channels from a chunk's taps.
  void add_taps(const Real* taps, int tap_count, std::int64_t first_step, int steps) {
    const int stride = request_.sampling.stride;
    for (std::int64_t step = round_up<std::int64_t>(first_step, stride);
         mixer_.size() > 0 && step < first_step + steps;) {
      const auto count = static_cast<int>(
          std::min<std::int64_t>(room(), ceil_div<std::int64_t>(first_step + steps - step, stride)));
      mixer_.mix(taps + (step - first_step) * tap_count, count > 1 ? stride * tap_count : 0, count,
                 next_samples(step, count));
      step += std::int64_t{count} * stride;
    }
  }

  std::vector<std::complex<double>> at(std::size_t frequency) {
    std::vector<std::complex<double>> values(request_.size() / request_.parts);
    read(frequency, 0, values);
    return values;
  }

  /// Fetches a stretch of what at() returns.
  void read(std::size_t frequency, std::size_t first, std::span<std::complex<double>> values) {
    flush();
    const std::complex<double> after = request_.sampling.sum_after(last_step_, frequency);
    const auto fetch = [&](std::size_t from, std::span<std::complex<double>> sums) {
      const std::span numbers(reinterpret_cast<double*>(sums.data()), 2 * sums.size());
      sums_.download(numbers, 2 * (frequency * request_.size() + from));
      if (const std::span<const double> last = last_sample(); !last.empty()) {
        parallel_each(device_.options().threads, sums.size(),
                      [&](std::size_t i) { sums[i] += last[from + i] * after; });
      }
      if (!request_.is_map()) team_.add_up(numbers);
    };
    fetch(first, values);
    if (request_.parts == 1) return;
    std::vector<std::complex<double>> imaginary(values.size());
    fetch(request_.size() / 2 + first, imaginary);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] += std::complex(-imaginary[i].imag(), imaginary[i].real());
  }

  /// The gauges' readings, laid out as GaugeSums::read() returns them.
  std::vector<std::complex<double>> gauges() {
    flush();
    // Of a large map's last sample, only the gauges' own points are fetched.
    if (request_.sampling.has_static_field && last_row_)
      return gauges_.read(sums_, gauges_.points_in(samples_.data() + *last_row_ * request_.size()),
                          last_step_);
    return gauges_.read(sums_, gauges_.points_in(last_sample()), last_step_);
  }

  void serialize(const Archive& archive) {
    const FourierSampling& sampling = request_.sampling;
    archive.require_unchanged("stride", sampling.stride);
    archive.require_unchanged("window_end", sampling.window ? sampling.window->high : 0);
    flush();
    gauges_.serialize(archive);
    serialize_rows(archive, "sums", 2, frequencies(), [&](std::span<double> part, std::size_t at) {
      archive.is_loading() ? sums_.upload(part, at) : sums_.download(part, at);
    });
    if (is_summed_over_ranks()) {
      std::vector<double> own = sums_.to_host();
      if (serialize_own_terms(archive, "sums", team_, own)) sums_.upload(own);
    }
    // A checkpoint of version 1.0.0 has no last sample.
    if (!sampling.has_static_field || (archive.is_loading() && !archive.has_part("last_sample"))) return;
    const std::span<double> last = last_sample();
    archive.serialize("last_step", last_step_);
    serialize_rows(archive, "last_sample", 1, 1, [&](std::span<double> part, std::size_t at) {
      const std::span<double> own = last.subspan(at, part.size());
      std::ranges::copy(archive.is_loading() ? part : own, (archive.is_loading() ? own : part).begin());
    });
    if (is_summed_over_ranks()) serialize_own_terms(archive, "last_sample", team_, last);
  }

 private:
  static int capacity(const SpectrumRequest& request) {
    constexpr std::int64_t usual_values = 1 << 22;
    const std::int64_t widest =
        std::max({request.size(), std::int64_t{std::ssize(request.sampling.frequencies)}, std::int64_t{1}});
    // For a large map, the samples take no more memory than the sums whose traffic they save.
    const std::int64_t least = std::clamp<std::int64_t>(3 * std::ssize(request.sampling.frequencies), 4, 16);
    return static_cast<int>(std::clamp<std::int64_t>(usual_values / widest, least, 128));
  }
  /// A GPU's time goes to the traffic of a large map's sums, so it lets more samples wait if it has memory to
  /// spare.
  static int capacity_on(const Device& device, const SpectrumRequest& request) {
    constexpr int ample = 48;
    constexpr double most_bytes = 512 << 20;
    const int usual = capacity(request);
    if (device.kind() != DeviceKind::cuda || usual >= ample || !request.is_map()) return usual;
    const double fitting =
        std::min(most_bytes, device.free_bytes() / 64) / static_cast<double>(request.size() * sizeof(Real));
    return std::max(usual, static_cast<int>(std::min<double>(fitting, ample)));
  }
  [[nodiscard]] std::size_t frequencies() const { return request_.sampling.frequencies.size(); }
  [[nodiscard]] bool is_summed_over_ranks() const { return team_.size() > 1 && !request_.is_map(); }

  /// The last sample, which the sums continue if there is a static field. Empty otherwise.
  std::span<double> last_sample() {
    if (!request_.sampling.has_static_field) return {};
    last_sample_.resize(request_.size());
    if (const std::optional<int> row = std::exchange(last_row_, std::nullopt)) {
      std::vector<Real> values(request_.size());
      samples_.download(values, *row * values.size());
      std::ranges::copy(values, last_sample_.begin());
    }
    return last_sample_;
  }

  /// Serializes rows that have `width` numbers for each of the whole request's values. move(part, its place
  /// among this rank's numbers) fills a part, or takes it when loading.
  template <class Move>
  void serialize_rows(const Archive& archive, const char* name, std::size_t width, std::size_t rows,
                      const Move& move) {
    archive.serialize(name, width * whole_.size() * rows, [&](std::size_t first, std::span<double> portion) {
      if (!archive.is_loading()) std::ranges::fill(portion, 0);
      if (!archive.is_loading() || request_.is_map() || team_.leads())
        for_own_parts(width, first, portion, move);
      if (!archive.is_loading()) team_.add_up_at_leader(portion);
    });
  }

  /// Calls visit(part, its place among this rank's numbers) for each part of `portion` that this rank holds.
  template <class Visit>
  void for_own_parts(std::size_t width, std::size_t first, std::span<double> portion,
                     const Visit& visit) const {
    if (request_.size() == whole_.size()) return visit(portion, first);
    const std::size_t plane = width * whole_.window.points.cells();
    const std::size_t own = width * request_.window.points.cells();
    const std::size_t skipped = width * (request_.window.y - whole_.window.y) * whole_.window.points.width;
    for (std::size_t i = first / plane; i * plane < first + portion.size(); ++i) {
      const std::size_t start = i * plane + skipped;
      const std::size_t from = std::max(first, start);
      const std::size_t to = std::min(first + portion.size(), start + own);
      if (from < to) visit(portion.subspan(from - first, to - from), i * own + from - start);
    }
  }

  void flush() {
    if (waiting_ > 0 && request_.size() > 0) {
      phases_.upload(waiting_phases_);
      add_to_sums(device_, samples_.data(), waiting_, request_.size(), phases_.data(),
                  static_cast<int>(frequencies()), sums_.data());
    }
    gauges_.add(samples_.data(), waiting_);
    waiting_ = 0;
    waiting_phases_.clear();
  }

  Device& device_;
  Team& team_;
  const SpectrumRequest& whole_;
  SpectrumRequest request_;
  PhaseTable phase_table_;
  Mixer<Real> mixer_;
  int capacity_;
  Buffer<Real> samples_;
  Buffer<Phasor> phases_;
  /// The sums, as pairs of a real and an imaginary part.
  Buffer<double> sums_;
  GaugeSums<Real> gauges_;
  int waiting_ = 0;
  std::vector<Phasor> waiting_phases_;
  /// The last sample: its step, and its row in `samples_` until it has been fetched.
  std::int64_t last_step_ = 0;
  std::optional<int> last_row_;
  std::vector<double> last_sample_;
};

}  // namespace stencilsim::fdtd
