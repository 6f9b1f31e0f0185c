#pragma once

#include <algorithm>
#include <bit>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "solver/fdtd/recording/fourier_sums.hpp"
#include "solver/fdtd/stepping/main_points.hpp"

namespace stencilsim::fdtd {

/// Brings the samples of field maps to their Fourier sums. An engine that can tap an area records many in one
/// advance. Otherwise the steps stop at each.
template <class Real>
class MapSampler {
 public:
  MapSampler(const Space& space, const Grid& grid, std::deque<FourierSums<Real>>& spectra, bool may_tap)
      : space_(space), device_(grid.device()) {
    for (FourierSums<Real>& sums : spectra) {
      if (sums.request().is_map()) maps_.push_back(&sums);
    }
    const auto has_other_stride = [&](const auto* map) { return stride_of(*map) != stride_of(*maps_[0]); };
    if (!may_tap || maps_.empty() || std::ranges::any_of(maps_, has_other_stride)) return;
    AreaTaps taps{.area = area_of(maps_[0]->request().window), .stride = stride_of(*maps_[0])};
    for (const FourierSums<Real>* map : maps_) {
      taps.area = taps.area | area_of(map->request().window);
      for (const Component* component : map->request().components) taps.fields |= 1U << component->field;
    }
    sample_size_ = std::popcount(taps.fields) * Extent{taps.area.width, taps.area.height}.cells();
    const double bytes = std::min(most_bytes, device_.free_bytes() / 8);
    const auto count =
        static_cast<int>(std::min(most_samples, bytes / static_cast<double>(sample_size_ * sizeof(Real))));
    if (count < 2) return;
    tapped_ = Buffer<Real>(device_, count * sample_size_);
    taps.samples = tapped_.data();
    taps_ = taps;
  }

  /// The most steps that an advance may take from this one.
  [[nodiscard]] int most_steps(std::int64_t step) const {
    const auto more_samples = taps_ ? static_cast<std::int64_t>(tapped_.size()) / sample_size_ - 1 : 0;
    std::int64_t steps = Fault::last_step;
    for (const FourierSums<Real>* map : maps_)
      steps =
          std::min(steps, steps_before_sample(step, stride_of(*map)) + more_samples * stride_of(*map) + 1);
    return static_cast<int>(steps);
  }

  /// For an advance from this step, which has that row in the sites' tables.
  [[nodiscard]] AreaTaps taps(std::int64_t step, int row) const {
    AreaTaps taps = taps_.value_or(AreaTaps{});
    taps.first_step = row + steps_before_sample(step, taps.stride);
    return taps;
  }

  /// To be called after each advance. field_now(field) is a field as the advance has left it.
  void sample(std::int64_t first_step, int steps, const std::function<FieldView<Real>(int)>& field_now) {
    for (FourierSums<Real>* map : maps_) {
      const int stride = stride_of(*map);
      std::int64_t step = first_step + steps_before_sample(first_step, stride);
      for (int done = 0; step < first_step + steps;) {
        const int count =
            std::min(map->room(), ceil_div(static_cast<int>(first_step + steps - step), stride));
        pack(map->request(), count, map->next_samples(step, count),
             [&](int field) { return taps_ ? tapped(done, field) : field_now(field); });
        done += count;
        step += std::int64_t{count} * stride;
      }
    }
  }

 private:
  static constexpr double most_bytes = 128 << 20;
  static constexpr double most_samples = 128;

  static int stride_of(const FourierSums<Real>& map) { return map.request().sampling.stride; }
  static int steps_before_sample(std::int64_t step, int stride) {
    return static_cast<int>(round_up<std::int64_t>(step, stride) - step);
  }

  /// The stored cells from which a window's main points are worked out.
  [[nodiscard]] Region area_of(const Window& window) const {
    const BlochLayout layout(space_.grid);
    const auto along = [&](const BlochAxis& axis, int first, int points) {
      const int last = first + (points - 1) * window.stride;
      // The points at either end have a stand-in for a neighbour, which may lie at the other.
      if (first == 0 || last + 1 == axis.points) return Rows{0, axis.size()};
      return Rows{axis.stored(first - 1), last - first + 3 + (axis.parts - 1) * axis.pitch()};
    };
    const Rows columns = along(layout.x(), window.x, window.points.width);
    const Rows rows = along(layout.y(), window.y, window.points.height);
    const int x = columns.first / AreaTaps::alignment * AreaTaps::alignment;
    return {x, rows.first, round_up(columns.end() - x, AreaTaps::alignment), rows.count};
  }

  [[nodiscard]] FieldView<Real> tapped(int sample, int field) const {
    const Region area = taps_.value().area;
    const int planes_before = std::popcount(taps_.value().fields & ((1U << field) - 1));
    return {tapped_.data() + sample * sample_size_ + planes_before * Extent{area.width, area.height}.cells(),
            {nullptr, area.width}};
  }

  template <class FirstSample>
  void pack(const SpectrumRequest& request, int samples, Real* out, const FirstSample& first_sample) const {
    const Region area = taps_.value_or(AreaTaps{}).area;
    const Extent points = request.window.points;
    for (int part = 0; part < request.parts; ++part) {
      for (const Component* component : request.components) {
        const FieldView<Real> field = first_sample(component->field);
        auto first = main_points_of<Real>(space_, *component, static_cast<Part>(part), {field, field},
                                          request.window, 1, out);
        if (request.is_staggered) first.source.offset = 0;
        first.source.first_x -= area.x;
        first.source.first_y -= area.y;
        if (samples == 1) {
          for_each(device_, points, first);
        } else {
          for_each(device_, points, rules::PackSamples<Real>{first, samples, sample_size_, request.size()});
        }
        out += points.cells();
      }
    }
  }

  const Space& space_;
  Device& device_;
  std::vector<FourierSums<Real>*> maps_;
  /// Set if the engine records the samples.
  std::optional<AreaTaps> taps_;
  std::int64_t sample_size_ = 0;
  Buffer<Real> tapped_;
};

}  // namespace stencilsim::fdtd
