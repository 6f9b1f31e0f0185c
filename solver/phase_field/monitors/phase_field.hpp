#pragma once

#include <set>

#include "kernels/rules/phase_field_patterns.hpp"
#include "solver/phase_field/domain/walls.hpp"
#include "solver/phase_field/monitors/measurement.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::phase_field {

/// What the monitors will ask a model for.
struct Needs {
  bool spectrum = false;
  bool phase_map = false;
  /// The probes' positions.
  std::vector<Value> probes;
  /// The quantities that they look at.
  std::set<int> quantities;
  std::vector<std::shared_ptr<const Measurement>> measurements;

  /// The most fields that one of the measurements' rules writes.
  [[nodiscard]] std::size_t result_fields() const;
  [[nodiscard]] std::vector<const RuleProgram*> rules() const;
};

/// A model as its monitors see it, in whichever precision. A quantity is one of OutputSpec::fields.
class PhaseField : public Model {
 public:
  /// Appends the columns of the monitor `energy`.
  virtual void add_energy(std::vector<double>& row) = 0;
  /// Appends the value of each of its formulas.
  virtual void measure(const Measurement& measurement, std::vector<double>& row) = 0;
  [[nodiscard]] virtual const Walls& walls() const = 0;
  virtual double value_in_cell(int quantity, int x, int y) = 0;
  /// For the leading rank: the mean over the domain at each place along an axis. It is NaN where there is
  /// none.
  virtual std::vector<double> profile(int quantity, int axis) = 0;

  /// The power spectrum of a quantity less its mean, summed over rings of |k|. See spectrum.hpp.
  virtual std::vector<rules::PowerSums> rings(int quantity) = 0;
  /// The level that parts two phases, if the case gives none.
  virtual double midway(int quantity) = 0;
  /// In 3D it is an area.
  virtual double interface_length(int quantity, double level) = 0;
  /// Calls visit() on the leading rank for each row in turn, with the side of the level on which each cell
  /// is.
  virtual void for_phase_rows(int quantity, double level,
                              const std::function<void(std::span<const rules::Phase>)>& visit) = 0;
};

}  // namespace stencilsim::phase_field
