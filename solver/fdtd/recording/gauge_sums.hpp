#pragma once

#include <algorithm>
#include <complex>
#include <limits>
#include <vector>

#include "solver/fdtd/recording/add_to_sums.hpp"
#include "solver/fdtd/recording/mixer.hpp"
#include "solver/output/archive.hpp"
#include "solver/run/ranks.hpp"

namespace stencilsim::fdtd {

/// Reads the gauges of a request on the device. For a pulse they are worked out from the request's own sums
/// when asked for. For a sine they have sums of their own, one for each stretch of its window.
template <class Real>
class GaugeSums {
 public:
  /// `own` is this rank's part of the request, and `capacity` the most samples that come at once.
  GaugeSums(const Grid& grid, const SpectrumRequest& whole, const SpectrumRequest& own, int capacity)
      : device_(grid.device()),
        team_(grid.team()),
        sampling_(whole.sampling),
        stretches_(sampling_.stretches()),
        in_a_sample_(channels(whole, own, false)),
        pitch_(static_cast<int>(std::min(own.size(), most_values))),
        of_sums_(device_, own.sampling.window ? std::vector<Channel>{} : channels(whole, own, true)),
        of_samples_(device_, is_steady() ? in_a_sample_ : std::vector<Channel>{}),
        picker_(device_, sampling_.has_static_field ? each_point(in_a_sample_) : std::vector<Channel>{}),
        points_(device_, picker_.size()),
        samples_(device_, std::size_t{1} * capacity * of_samples_.size()),
        phases_(device_, capacity * stretches_.size()),
        sums_(device_, of_sums_.size() * own.sampling.frequencies.size() +
                           2 * stretches_.size() * of_samples_.size()) {}

  /// Announces the next sample that add() will get.
  void expect(std::int64_t step) {
    for (const FourierSampling& stretch : stretches_) stretch.add_phases(step, waiting_phases_);
  }

  void add(const Real* samples, int count) {
    const auto counts = [](const Phasor& phase) { return phase.re != 0 || phase.im != 0; };
    if (of_samples_.size() > 0 && std::ranges::any_of(waiting_phases_, counts)) {
      const auto rows = static_cast<int>(stretches_.size());
      phases_.upload(waiting_phases_);
      of_samples_.mix(samples, pitch_, count, samples_.data());
      add_to_sums(device_, samples_.data(), count, of_samples_.size(), phases_.data(), rows, sums_.data());
    }
    waiting_phases_.clear();
  }

  /// The values of a sample on the device that the gauges read, if there is a static field.
  std::vector<double> points_in(const Real* sample) {
    picker_.mix(sample, 0, 1, points_.data());
    const std::vector<Real> points = points_.to_host();
    return {points.begin(), points.end()};
  }
  /// Likewise for a sample on the host, which is empty without a static field.
  [[nodiscard]] std::vector<double> points_in(std::span<const double> sample) const {
    std::vector<double> points;
    for (const Channel& point : sample.empty() ? std::vector<Channel>{} : each_point(in_a_sample_))
      points.push_back(sample[point.front().column]);
    return points;
  }

  /// The readings, indexed by frequency (for a sine, by stretch) and then by gauge. The sums continue
  /// `last_points`, which are the points_in() the last sample.
  std::vector<std::complex<double>> read(const Buffer<double>& request_sums,
                                         std::span<const double> last_points, std::int64_t last_step) {
    if (of_sums_.size() > 0)
      of_sums_.mix(request_sums.data(), 2 * pitch_, static_cast<int>(sums_.size() / of_sums_.size()),
                   sums_.data());
    std::vector<double> sums = sums_.to_host();
    if (!last_points.empty()) add_static_field(last_points, last_step, sums);
    team_.add_up(sums);
    std::vector<std::complex<double>> readings;
    for (std::size_t i = 0; i < sums.size(); i += is_steady() ? 4 : 2) {
      readings.emplace_back(sums[i], sums[i + 1]);
      if (is_steady()) readings.back() += std::complex(-sums[i + 3], sums[i + 2]);
    }
    return readings;
  }

  /// Serializes a sine's sums as a part of `parent`. If a checkpoint lacks that part, the readings are NaN.
  void serialize(const Archive& parent) {
    constexpr const char* name = "stretches";
    if (!is_steady()) return;
    std::vector<double> sums = sums_.to_host();
    if (!parent.is_loading()) team_.add_up_at_leader(sums);
    if (parent.is_loading() && !parent.has_part(name)) {
      std::ranges::fill(sums, NAN);
    } else {
      parent.serialize(name, std::span(sums));
    }
    if (parent.is_loading() && team_.leads()) sums_.upload(sums);
    if (sums = sums_.to_host(); serialize_own_terms(parent, name, team_, sums)) sums_.upload(sums);
  }

 private:
  /// A mixer counts its columns in an int. The gauges of a larger map read 0.
  static constexpr std::int64_t most_values = std::numeric_limits<int>::max() / 2;

  [[nodiscard]] bool is_steady() const { return !stretches_.empty(); }

  /// A channel for each term of these.
  static std::vector<Channel> each_point(const std::vector<Channel>& channels) {
    std::vector<Channel> points;
    for (const Channel& channel : channels) {
      for (const Term term : channel) points.push_back({{term.column, 1}});
    }
    return points;
  }

  void add_static_field(std::span<const double> points, std::int64_t step, std::span<double> sums) const {
    std::vector<double> parts(in_a_sample_.size());
    for (std::size_t i = 0, point = 0; i < parts.size(); ++i) {
      for (const Term term : in_a_sample_[i]) parts[i] += term.weight * points[point++];
    }
    for (std::size_t f = 0; f < sampling_.frequencies.size(); ++f) {
      const std::complex<double> after = sampling_.sum_after(step, f);
      for (std::size_t i = 0; i < parts.size(); i += 2) {
        const std::complex<double> added = std::complex(parts[i], parts[i + 1]) * after;
        sums[f * parts.size() + i] += added.real();
        sums[f * parts.size() + i + 1] += added.imag();
      }
    }
  }

  /// Where a value of the whole request lies in this rank's part, if it does.
  static std::optional<int> own_index(std::int64_t index, const SpectrumRequest& whole,
                                      const SpectrumRequest& own) {
    if (own.size() > most_values) return std::nullopt;
    if (!whole.is_map()) return static_cast<int>(index);
    const std::int64_t skipped = std::int64_t{own.window.y - whole.window.y} * whole.window.points.width;
    const std::int64_t point = index % whole.window.points.cells() - skipped;
    if (point < 0 || point >= own.window.points.cells()) return std::nullopt;
    return static_cast<int>(index / whole.window.points.cells() * own.window.points.cells() + point);
  }

  /// The channels that give each gauge's real and imaginary part, from a row of phasors or from a row of real
  /// samples.
  static std::vector<Channel> channels(const SpectrumRequest& whole, const SpectrumRequest& own,
                                       bool of_phasors) {
    std::vector<Channel> all;
    for (const Gauge& gauge : whole.gauging.gauges) {
      Channel real;
      Channel imaginary;
      const auto add = [&](int column, std::complex<double> weight) {
        if (weight.real() != 0) real.push_back({column, weight.real()});
        if (weight.imag() != 0) imaginary.push_back({column, weight.imag()});
      };
      constexpr std::complex<double> i(0, 1);
      for (const auto& [index, weight] : gauge) {
        const std::optional<int> first = own_index(index, whole, own);
        for (int part = 0; first && part < own.parts; ++part) {
          const int value = *first + part * static_cast<int>(own.size() / 2);
          const std::complex<double> turned = part == 0 ? weight : i * weight;
          add(of_phasors ? 2 * value : value, turned);
          if (of_phasors) add(2 * value + 1, i * turned);
        }
      }
      all.insert(all.end(), {real, imaginary});
    }
    return all;
  }

  Device& device_;
  Team& team_;
  const FourierSampling& sampling_;
  std::vector<FourierSampling> stretches_;
  std::vector<Channel> in_a_sample_;
  int pitch_;
  Mixer<double> of_sums_;
  Mixer<Real> of_samples_;
  Mixer<Real> picker_;
  Buffer<Real> points_;
  Buffer<Real> samples_;
  Buffer<Phasor> phases_;
  Buffer<double> sums_;
  std::vector<Phasor> waiting_phases_;
};

}  // namespace stencilsim::fdtd
