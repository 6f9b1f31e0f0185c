#pragma once

#include <algorithm>
#include <complex>
#include <utility>
#include <vector>

#include "solver/fdtd/mixer.hpp"
#include "solver/fdtd/watches/gauge_sums.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::fdtd {

/// The running sums of one request. Samples wait in a buffer, so that the sums are read and written once for
/// many. A rank has its own rows of a map, and what its own taps add to each channel.
template <class Real>
class FourierSums {
 public:
  FourierSums(const Grid& grid, const SpectrumRequest& request, Rows own_rows)
      : device_(grid.device()),
        team_(grid.team()),
        whole_(request),
        request_(request.within(own_rows)),
        mixer_(device_, request.channels),
        samples_(device_, capacity(request_) * request_.size()),
        phases_(device_, capacity(request_) * frequencies()),
        sums_(device_, 2 * request_.size() * frequencies()),
        gauges_(grid, whole_, request_, capacity(request_)) {}

  static double bytes(const SpectrumRequest& request) {
    return static_cast<double>(request.size()) *
           static_cast<double>(capacity(request) * sizeof(Real) +
                               request.sampling.frequencies.size() * sizeof(Phasor));
  }

  /// This rank's part of it.
  [[nodiscard]] const SpectrumRequest& request() const { return request_; }

  /// Where the device is to write the samples of `count` steps, from this one on. They must fit into room().
  Real* next_samples(std::int64_t step, int count) {
    for (int i = 0; i < count; ++i, step += request_.sampling.stride) {
      request_.sampling.add_phases(step, waiting_phases_);
      gauges_.expect(step);
    }
    return samples_.data() + std::exchange(waiting_, waiting_ + count) * request_.size();
  }

  /// At least 1.
  int room() {
    if (waiting_ == capacity(request_)) flush();
    return capacity(request_) - waiting_;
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
    flush();
    std::vector<double> sums(2 * request_.size());
    sums_.download(sums, frequency * sums.size());
    if (!request_.is_map()) team_.add_up(sums);
    std::vector<std::complex<double>> values(request_.size() / request_.parts);
    const auto phasor = [&](std::size_t i) { return std::complex(sums[2 * i], sums[2 * i + 1]); };
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = phasor(i);
      if (request_.parts == 2)
        values[i] += std::complex(-phasor(values.size() + i).imag(), phasor(values.size() + i).real());
    }
    return values;
  }

  /// As in GaugeSums.
  std::vector<std::complex<double>> gauges() {
    flush();
    return gauges_.read(sums_);
  }

  void keep(const Archive& archive) {
    const FourierSampling& sampling = request_.sampling;
    archive.rely_on("stride", sampling.stride);
    archive.rely_on("window_end", sampling.window ? sampling.window->high : 0);
    flush();
    gauges_.keep(archive);
    archive.keep("sums", 2 * whole_.size() * frequencies(),
                 [&](std::size_t first, std::span<double> portion) {
                   if (archive.is_loading()) {
                     if (request_.is_map() || team_.leads())
                       for_own_parts(first, portion,
                                     [&](std::span<double> part, std::size_t at) { sums_.upload(part, at); });
                     return;
                   }
                   std::ranges::fill(portion, 0);
                   for_own_parts(first, portion,
                                 [&](std::span<double> part, std::size_t at) { sums_.download(part, at); });
                   team_.add_up_at_leader(portion);
                 });
  }

 private:
  using Add = AddToFourierSums<Real>;

  static int capacity(const SpectrumRequest& request) {
    constexpr std::int64_t usual_values = 1 << 22;
    const std::int64_t widest =
        std::max({request.size(), std::int64_t{std::ssize(request.sampling.frequencies)}, std::int64_t{1}});
    return static_cast<int>(std::clamp<std::int64_t>(usual_values / widest, 4, 128));
  }
  [[nodiscard]] std::size_t frequencies() const { return request_.sampling.frequencies.size(); }

  /// Calls visit(part, its place in `sums_`) for what this rank has of a portion of all sums.
  template <class Visit>
  void for_own_parts(std::size_t first, std::span<double> portion, const Visit& visit) const {
    if (request_.size() == whole_.size()) return visit(portion, first);
    const std::size_t plane = 2 * whole_.window.points.cells();
    const std::size_t own = 2 * request_.window.points.cells();
    const std::size_t skipped =
        std::size_t{2} * (request_.window.y - whole_.window.y) * whole_.window.points.width;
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
      const auto count = static_cast<int>(frequencies());
      const auto portions = static_cast<int>(ceil_div<std::int64_t>(request_.size(), Add::portion));
      for_each(device_,
               {static_cast<int>(std::min<std::int64_t>(request_.size(), Add::portion)), portions * count},
               Add{samples_.data(), waiting_, request_.size(), phases_.data(), count,
                   reinterpret_cast<Phasor*>(sums_.data())});
    }
    gauges_.add(samples_.data(), waiting_);
    waiting_ = 0;
    waiting_phases_.clear();
  }

  Device& device_;
  Team& team_;
  const SpectrumRequest& whole_;
  SpectrumRequest request_;
  Mixer<Real> mixer_;
  Buffer<Real> samples_;
  Buffer<Phasor> phases_;
  /// Phasors.
  Buffer<double> sums_;
  GaugeSums<Real> gauges_;
  int waiting_ = 0;
  std::vector<Phasor> waiting_phases_;
};

}  // namespace stencilsim::fdtd
