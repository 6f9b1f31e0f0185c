#include "solver/fdtd/design/optimization.hpp"

#include "solver/fdtd/design/adjoint.hpp"

namespace stencilsim::fdtd {

Optimization::Optimization(Study& study, WaveObjective objective, int iterations)
    : study_(study),
      objective_(std::move(objective)),
      iterations_(iterations),
      table_{
          .name = "history",
          .columns = {design::Optimizer::history_columns.begin(), design::Optimizer::history_columns.end()},
          .chart = {Chart::Kind::history, {{"iteration"}}, {{{"objective"}}, {{"grey"}}}}},
      setup_(study.main),
      optimizer_(study.design.value().pixels(), study.design.value().initial(), iterations) {
  const std::vector<int> requests = objective_.requests();
  setup_.recording.keep_only(requests);
  region_request_ =
      record_region(study.design.value(), setup_.recording.spectra()[requests.front()].sampling, setup_);
}

void Optimization::go_on(Device& device, const std::function<void()>& look) {
  optimizer_.go_on([&](const design::Density& density) { return evaluate(density, device, look); }, look);
  study_.main.space.materials = study_.design.value().materials_at(optimizer_.design());
}

design::Score Optimization::evaluate(const design::Density& density, Device& device,
                                     const std::function<void()>& look) {
  const DesignRegion& region = study_.design.value();
  setup_.space.materials = region.materials_at(density);
  auto forward = std::make_unique<WaveModel>(setup_, study_.spec.precision, device);
  while (!advance_a_while(*forward)) look();
  const auto linearised = objective_.linearised_in(*forward, design::Objective::Kinks::rounded);
  const bool is_first = optimizer_.evaluations() == 0;
  if (!linearised && is_first) objective_.key().fail(WaveObjective::not_finite);
  if (!linearised) return {NAN, NAN, design::Density(density.size())};
  const auto& [outcome, slopes] = *linearised;
  Adjoint adjoint(*forward, region, region_request_, slopes);
  forward.reset();
  WaveModel* const backward = adjoint.model(study_.spec.precision, device);
  if (backward == nullptr && is_first)
    objective_.key().fail("does not change with the density, so there is nothing to optimise. A port's order "
                          "may carry no wave");
  while (backward != nullptr && !advance_a_while(*backward)) look();
  return {outcome.value, outcome.smooth, adjoint.gradient().by_pixels, outcome.size};
}

}  // namespace stencilsim::fdtd
