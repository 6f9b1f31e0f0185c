#include "solver/phase_field/model_base.hpp"

#include "kernels/core/operations.hpp"
#include "kernels/rules/surface_area.hpp"

namespace stencilsim::phase_field {

using Kind = Symbol::Kind;

double bytes_for_monitors(const Needs& needs, const GridPlan& plan) {
  const double phase_map = needs.phase_map ? 1.0 * plan.mesh.x().cells * plan.slab.own.count : 0;
  return plan.field_bytes * static_cast<double>(needs.result_fields()) + phase_map;
}

template <class Real>
ModelBase<Real>::ModelBase(Device& device, const GridPlan& plan, Memory memory, const Needs& needs,
                           Laplacian laplacian, std::string method)
    : space_(device, plan, memory),
      method_(std::move(method)),
      results_(space_.make_state(needs.result_fields())),
      phase_map_(device, needs.phase_map ? own_extent().cells() : 0) {
  if (needs.spectrum) spectrum_.emplace(space_.grid(), plan.mesh, laplacian);
}

template <class Real>
bool ModelBase<Real>::advance_toward(double stop, int effort) {
  derived_.reset();
  return integrator_->advance_toward(stop, effort);
}

template <class Real>
void ModelBase<Real>::serialize(const Archive& archive) {
  derived_.reset();
  integrator_->serialize(archive);
}

template <class Real>
void ModelBase<Real>::pack(int quantity, const Window& window, std::byte* out) {
  for_each(space_.device(), window.points,
           PackWindow<Real, rules::InDomain<Real>>{space_.in_domain(stored(quantity)), window,
                                                   unit_of(quantity), reinterpret_cast<Real*>(out)});
}

template <class Real>
void ModelBase<Real>::measure(const Measurement& measurement, std::vector<double>& row) {
  std::vector<double> numbers(measurement.number_count);
  numbers[0] = counters().time;
  numbers[first_own_number + Measurement::unit_number] = unit_of(1);
  for (const Measurement::Level& level : measurement.levels) {
    if (level.rule) {
      observers_.try_emplace(&*level.rule, space_, *level.rule)
          .first->second.run([&](int field) -> const Field<Real>& { return stored(field); }, numbers,
                             std::span(results_).first(level.results));
    }
    for (const auto& [kind, field, result, number] : level.reductions) {
      const auto [sum, cells, range] = space_.totals_of(field ? stored(*field) : results_[result]);
      const double extreme = std::isnan(sum) ? sum : kind == Kind::minimum ? range.low : range.high;
      numbers[number] = kind == Kind::integral ? sum * space_.mesh().cell_volume()
                        : kind == Kind::mean   ? sum / cells
                                               : extreme;
    }
  }
  const std::size_t first = row.size();
  row.resize(first + measurement.values.outputs.size());
  measurement.values.at(numbers.data(), &row[first]);
}

/// The host adds up band after band, in an order that depends on neither the device nor the ranks.
template <class Real>
std::vector<double> ModelBase<Real>::profile(int quantity, int axis) {
  const auto [width, height] = space_.mesh().extent();
  const int band_rows = std::min(height, ceil_div(1 << 20, width));
  const Buffer<Real> band(space_.device(), std::size_t{1} * width * band_rows);
  std::vector<double> sums(space_.mesh().axis(axis).cells);
  std::vector<double> counts(sums.size());
  for (int first = 0; first < height; first += band_rows) {
    const Window own = Window{0, first, 1, {width, std::min(band_rows, height - first)}}.within(own_rows());
    pack(quantity, own, reinterpret_cast<std::byte*>(band.data()));
    std::vector<Real> values(own.points.cells());
    band.download(values);
    int y = first;
    space_.grid().team().template gather<Real>(values, [&](std::span<const Real> rows) {
      for (; !rows.empty(); rows = rows.subspan(width), ++y) {
        for (int x = 0; x < width; ++x) {
          if (!walls().contains(x, y)) continue;
          const int place = space_.mesh().index(axis, x, y);
          sums[place] += rows[x];
          ++counts[place];
        }
      }
    });
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = counts[i] > 0 ? sums[i] / counts[i] : NAN;
  return sums;
}

template <class Real>
std::vector<rules::PowerSums> ModelBase<Real>::rings(int quantity) {
  const auto [sum, cells, range] = space_.totals_of(stored(quantity));
  // Rounding must leave a uniform field without any deviation.
  return spectrum_->rings_of(space_.in_domain(stored(quantity)),
                             std::clamp(sum / cells, range.low, range.high));
}

template <class Real>
double ModelBase<Real>::interface_length(int quantity, double level) {
  const auto& [x, y] = space_.mesh().axes;
  if (const std::optional<Axis>& z = space_.mesh().z) {
    return Reduction<rules::SurfaceArea<Real>>(space_.grid())({space_.in_domain(stored(quantity)),
                                                               level,
                                                               mode_box(space_.mesh()),
                                                               {x.spacing, y.spacing, z->spacing}});
  }
  const rules::ContourLength<Real> contour{space_.in_domain(stored(quantity)),
                                           level,
                                           space_.mesh().extent(),
                                           x.periodic,
                                           y.periodic,
                                           x.spacing,
                                           y.spacing};
  return Reduction<rules::ContourLength<Real>>(space_.grid(), contour.nodes())(contour);
}

template <class Real>
void ModelBase<Real>::for_phase_rows(int quantity, double level,
                                     const std::function<void(std::span<const rules::Phase>)>& visit) {
  const int width = own_extent().width;
  for_each(space_.device(), own_extent(),
           rules::MarkPhases<Real>{space_.in_domain(stored(quantity)), level, width, own_rows().first,
                                   phase_map_.data()});
  space_.grid().team().template gather<rules::Phase>(phase_map_.to_host(),
                                                     [&](std::span<const rules::Phase> rows) {
                                                       for (; !rows.empty(); rows = rows.subspan(width))
                                                         visit(rows.first(width));
                                                     });
}

template class ModelBase<float>;
template class ModelBase<double>;

}  // namespace stencilsim::phase_field
