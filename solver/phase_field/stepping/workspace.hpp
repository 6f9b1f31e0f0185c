#pragma once

#include <deque>

#include "kernels/dispatch.hpp"
#include "kernels/generated/generated_engine.hpp"
#include "kernels/rules/phase_field_observers.hpp"
#include "solver/phase_field/domain/walls.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::phase_field {

using generated::RuleProgram;
using rules::Range;

/// The fields that change.
template <class Real>
using State = std::vector<Field<Real>>;

/// All that the host has worked out of a grid, before a device holds any of it.
struct GridPlan {
  /// Refuses a grid that is too large even for so many fields, before anything is worked out for each cell.
  GridPlan(const Mesh& of, const Domain& domain, Precision precision, int least_fields, const Device& device);

  /// The size of one field in this rank's rows, unless it is sparse.
  static double bytes_of_field(const Mesh& mesh, Precision precision, const Device& device);
  /// What the walls take on the device, with the fixed fields of these rules.
  [[nodiscard]] double bytes_of_constants(const std::vector<const RuleProgram*>& rules) const;

  Mesh mesh;
  bool has_domain;
  Slab slab;
  double field_bytes;
  double wall_field_bytes = 0;
  std::shared_ptr<const Walls> walls;
  FeatureMap features;
  /// See CellFact.
  std::function<double(int x, int y)> mean_offset = {};
};

/// The grid on a device, with its walls: what every integrator and observer shares.
template <class Real>
class Workspace {
 public:
  Workspace(Device& device, const GridPlan& plan, Memory memory);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] Device& device() const { return grid_.device(); }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Walls& walls() const { return *walls_; }
  /// It carries rules::WallFlag bits.
  [[nodiscard]] const Field<Real>& wall_flags() const { return wall_flags_; }
  /// The feature of the fields that cover the domain.
  [[nodiscard]] Features everywhere() const { return walls_->is_sparse() ? generated::filled : 0; }
  /// Empty without a domain, which spares observers a look-up.
  [[nodiscard]] FieldView<Real> domain_walls() const {
    return has_domain_ ? wall_flags_.view() : FieldView<Real>{};
  }
  [[nodiscard]] rules::InDomain<Real> in_domain(const Field<Real>& field) const {
    return {field.view(), wall_flags_.view()};
  }

  [[nodiscard]] State<Real> make_state(std::size_t fields) const;
  /// The program has to outlive the engine.
  std::unique_ptr<generated::GeneratedEngine<Real>> make_engine(const RuleProgram& program, int max_steps,
                                                                std::uint64_t seed = 0) const;

  [[nodiscard]] Range range_of(const Field<Real>& field) const {
    return find_range_({field.view(), domain_walls()});
  }
  [[nodiscard]] std::vector<Range> ranges_of(const State<Real>& state) const;
  [[nodiscard]] rules::Totals totals_of(const Field<Real>& field) const {
    return add_up_({field.view(), domain_walls(), capacities_.view()});
  }

  [[nodiscard]] BlowUp blow_up(double time, const std::optional<Fault>& fault, std::string_view cause) const;

 private:
  struct Fixed {
    expression::Function definition;
    Features feature;
    Field<Real> values;
  };

  [[nodiscard]] double fact(int number, int x, int y) const;
  const Field<Real>& fixed_field(const expression::Function& definition, FieldSpec spec) const;

  Mesh mesh_;
  bool has_domain_;
  std::shared_ptr<const Walls> walls_;
  std::function<double(int, int)> mean_offset_;
  Grid grid_;
  Field<Real> wall_flags_{grid_, generated::at_walls};
  Field<Real> capacities_{grid_, generated::at_walls, 1};
  /// Each is made when a rule first needs it.
  mutable std::deque<Fixed> fixed_;
  Reduction<rules::RangeOf<Real>> find_range_{grid_, everywhere()};
  Reduction<rules::TotalsOf<Real>> add_up_{grid_, everywhere()};
};

/// Runs one of observer_rule()'s or rate_rule()'s programs. Its engine is made when it is first needed.
template <class Real>
class Observer {
 public:
  /// Gives one of the system's fields. It is asked only for those that the rule reads.
  using Inputs = std::function<const Field<Real>&(int field)>;

  Observer(const Workspace<Real>& space, const RuleProgram& program) : space_(space), program_(program) {}

  /// `numbers` begins with the time.
  void run(const Inputs& inputs, std::span<const double> numbers, std::span<Field<Real>> results);

 private:
  const Workspace<Real>& space_;
  const RuleProgram& program_;
  std::unique_ptr<generated::GeneratedEngine<Real>> engine_;
};

}  // namespace stencilsim::phase_field
