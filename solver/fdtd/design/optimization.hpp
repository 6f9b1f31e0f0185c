#pragma once

#include "solver/design/optimizer.hpp"
#include "solver/fdtd/design/wave_objective.hpp"
#include "solver/run/search.hpp"

namespace stencilsim::fdtd {

/// Optimises a study's design, and then puts the result in place of its initial density.
class Optimization final : public Search {
 public:
  Optimization(Study& study, WaveObjective objective, int iterations);

  [[nodiscard]] const TableFormat& table() const override { return table_; }
  [[nodiscard]] std::span<const double> rows() const override { return optimizer_.history(); }
  [[nodiscard]] int most_rows() const override { return iterations_; }
  [[nodiscard]] bool is_over() const override { return optimizer_.is_over(); }
  void go_on(Device& device, const std::function<void()>& look) override;
  void serialize(const Archive& archive) override { optimizer_.serialize(archive); }

  [[nodiscard]] const design::Density& design() const { return optimizer_.design(); }

 private:
  design::Score evaluate(const design::Density& density, Device& device, const std::function<void()>& look);

  Study& study_;
  WaveObjective objective_;
  int iterations_;
  TableFormat table_;
  /// The study's run, with only the objective's monitors and the region's request.
  Setup setup_;
  int region_request_;
  design::Optimizer optimizer_;
};

}  // namespace stencilsim::fdtd
