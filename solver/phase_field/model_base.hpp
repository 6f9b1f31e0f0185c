#pragma once

#include "solver/phase_field/monitors/phase_field.hpp"
#include "solver/phase_field/monitors/spectrum.hpp"
#include "solver/phase_field/stepping/integrator.hpp"

namespace stencilsim::phase_field {

/// All of a model that does not depend on its equations. Its first quantities are its system's fields.
template <class Real>
class ModelBase : public PhaseField {
 public:
  [[nodiscard]] Counters counters() const final { return integrator_->counters(); }
  [[nodiscard]] Rows own_rows() const final { return space_.grid().slab().own; }
  [[nodiscard]] int slabs() const final { return space_.grid().slabs(); }
  [[nodiscard]] std::optional<std::string> method() const final { return method_; }
  bool advance_toward(double stop, int effort) final;
  void pack(int quantity, const Window& window, std::byte* out) final;
  void serialize(const Archive& archive) final;

  void measure(const Measurement& measurement, std::vector<double>& row) final;
  [[nodiscard]] const Walls& walls() const final { return space_.walls(); }
  double value_in_cell(int quantity, int x, int y) final {
    return unit_of(quantity) * stored(quantity).at(x, y);
  }
  std::vector<double> profile(int quantity, int axis) final;
  std::vector<rules::PowerSums> rings(int quantity) final;
  double midway(int quantity) override { return space_.totals_of(stored(quantity)).range.middle(); }
  double interface_length(int quantity, double level) final;
  void for_phase_rows(int quantity, double level,
                      const std::function<void(std::span<const rules::Phase>)>& visit) final;

 protected:
  /// The model has to make its integrator next.
  ModelBase(Device& device, const GridPlan& plan, Memory memory, const Needs& needs, Laplacian laplacian,
            std::string method);

  /// A quantity at the present stop, in multiples of unit_of(). Asking for another may overwrite it, unless
  /// that is one of the system's fields.
  virtual const Field<Real>& stored(int quantity) = 0;
  [[nodiscard]] virtual double unit_of(int /*quantity*/) const { return 1; }

  Workspace<Real> space_;
  std::unique_ptr<Integrator<Real>> integrator_;
  /// The quantity that the model has last worked out, while that is up to date.
  std::optional<int> derived_;

 private:
  [[nodiscard]] Extent own_extent() const { return {space_.mesh().x().cells, own_rows().count}; }

  std::string method_;
  State<Real> results_;
  std::map<const RuleProgram*, Observer<Real>> observers_;
  Buffer<rules::Phase> phase_map_;
  std::optional<Spectrum> spectrum_;
};

/// What a ModelBase takes on its device for these needs, beside constants and the spectrum.
double bytes_for_monitors(const Needs& needs, const GridPlan& plan);

}  // namespace stencilsim::phase_field
