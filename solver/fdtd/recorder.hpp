// The device's side of signals and monitors: tables with a row for each step of a chunk.
#pragma once

#include <algorithm>
#include <complex>
#include <vector>

#include "kernels/core/operations.hpp"
#include "kernels/dispatch.hpp"
#include "solver/fdtd/recording.hpp"
#include "solver/run/field_archive.hpp"

namespace stencilsim::fdtd {

/// Channels on a device.
template <class Real>
class Mixer {
 public:
  Mixer(Device& device, const std::vector<Channel>& channels)
      : device_(device), size_(static_cast<int>(channels.size())) {
    std::vector<int> starts{0};
    std::vector<Term> terms;
    for (const Channel& channel : channels) {
      terms.insert(terms.end(), channel.begin(), channel.end());
      starts.push_back(static_cast<int>(terms.size()));
    }
    starts_ = Buffer(device, starts);
    terms_ = Buffer(device, terms);
  }

  [[nodiscard]] int size() const { return size_; }

  /// From rows of `table` that are `pitch` apart, to rows of `out`.
  void mix(const Real* table, int pitch, int rows, Real* out) const {
    if (size_ == 0 || rows == 0) return;
    const Window all{.points = {size_, rows}};
    for_each(device_, all.points,
             PackWindow<Real, ColumnSums<Real>>{{table, pitch, starts_.data(), terms_.data()}, all, 1, out});
  }

 private:
  Device& device_;
  int size_;
  Buffer<int> starts_;
  Buffer<Term> terms_;
};

/// The running sums of one request. Samples wait in a buffer, so that the sums are read and written once for
/// many.
template <class Real>
class FourierSums {
 public:
  FourierSums(Device& device, const SpectrumRequest& request)
      : device_(device),
        request_(request),
        mixer_(device, request.channels),
        samples_(device, capacity(request) * request.size()),
        phases_(device, capacity(request) * request.sampling.frequencies.size()),
        sums_(device, request.size() * request.sampling.frequencies.size()) {}

  static double bytes(const SpectrumRequest& request) {
    return static_cast<double>(request.size()) *
           static_cast<double>(capacity(request) * sizeof(Real) +
                               request.sampling.frequencies.size() * sizeof(Phasor));
  }

  [[nodiscard]] const SpectrumRequest& request() const { return request_; }

  /// Where the device is to write the samples of `count` steps, from this one on. They must fit into room().
  Real* next_samples(std::int64_t step, int count) {
    for (int i = 0; i < count; ++i)
      request_.sampling.add_phases(step + std::int64_t{i} * request_.sampling.stride, waiting_phases_);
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
    std::vector<Phasor> sums(request_.size());
    sums_.download(sums, frequency * sums.size());
    std::vector<std::complex<double>> values(sums.size() / request_.parts);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = {sums[i].re, sums[i].im};
      if (request_.parts == 2)
        values[i] += std::complex(-sums[values.size() + i].im, sums[values.size() + i].re);
    }
    return values;
  }

  void keep(const Archive& archive) {
    const FourierSampling& sampling = request_.sampling;
    archive.rely_on("stride", sampling.stride);
    archive.rely_on("window_end", sampling.window ? sampling.window->high : 0);
    flush();
    keep_buffer(archive, "sums", sums_);
  }

 private:
  using Add = AddToFourierSums<Real>;

  static int capacity(const SpectrumRequest& request) {
    constexpr std::int64_t usual_values = 1 << 22;
    const std::int64_t widest =
        std::max({request.size(), std::int64_t{std::ssize(request.sampling.frequencies)}, std::int64_t{1}});
    return static_cast<int>(std::clamp<std::int64_t>(usual_values / widest, 4, 128));
  }

  void flush() {
    if (waiting_ == 0 || request_.size() == 0) return;
    phases_.upload(waiting_phases_);
    const auto frequencies = static_cast<int>(request_.sampling.frequencies.size());
    const auto portions = static_cast<int>(ceil_div<std::int64_t>(request_.size(), Add::portion));
    for_each(
        device_,
        {static_cast<int>(std::min<std::int64_t>(request_.size(), Add::portion)), portions * frequencies},
        Add{samples_.data(), waiting_, request_.size(), phases_.data(), frequencies, sums_.data()});
    waiting_ = 0;
    waiting_phases_.clear();
  }

  Device& device_;
  const SpectrumRequest& request_;
  Mixer<Real> mixer_;
  Buffer<Real> samples_;
  Buffer<Phasor> phases_;
  Buffer<Phasor> sums_;
  int waiting_ = 0;
  std::vector<Phasor> waiting_phases_;
};

}  // namespace stencilsim::fdtd
