// The `initial` key: a field at t = 0.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/core/device.hpp"
#include "kernels/rules/phase_field_observers.hpp"
#include "solver/geometry/shapes/image.hpp"
#include "solver/phase_field/domain/walls.hpp"
#include "solver/pictures/sketch.hpp"

namespace stencilsim::phase_field {

using rules::Range;

/// `formula` is the type of its values, and `field` what the help calls the field.
schema::Type initial_type(const schema::Type& formula, const std::string& field);
schema::Key seed_key();

/// Shapes, over a file, over a value; and noise on top.
struct Initial {
  /// Gives one of its values as a formula of x, y and z.
  using Resolve = std::function<Formula(const Value&)>;

  /// `random_key` selects the noise.
  Initial(const Value& initial, std::uint64_t random_key, const Mesh& mesh, const Resolve& resolve,
          Diagnostics& diagnostics);

  /// Whether a cell may cover several of the file's pixels.
  [[nodiscard]] bool is_resampled(const Mesh& mesh) const;

  Value keys;
  std::shared_ptr<const Image> image;
  SolidScene shapes;
  /// By the shapes' labels: the key that gives the value there, and its formula. Label 0 has `value`.
  std::vector<Value> sources;
  std::vector<Formula> formulas;
  double noise;
  std::uint64_t key;
};

/// The initial field in the cells of a domain. Several threads may read it at once.
class InitialField {
 public:
  struct Summary {
    /// The sum of the cells' capacities.
    double cells = 0;
    double mean = 0;
    Range range;
    Range range_without_noise;
  };

  /// Throws InputError where the field has no finite value. The device's team shares the sums.
  InitialField(const Initial& initial, const Mesh& mesh, const Walls& walls, const Device& device);

  [[nodiscard]] const Summary& summary() const { return summary_; }
  /// A sliver has the value of its anchor, and the rest outside the domain has the mean.
  double operator()(int x, int y) const;
  [[nodiscard]] double without_noise(int x, int y) const;
  /// At a window's points, with NaN outside the domain.
  [[nodiscard]] pictures::Plane plane(const std::string& name, const Window& window) const;
  /// One row, as a function of x. For a formula, that is far quicker than cell by cell.
  [[nodiscard]] auto row(int y) const {
    return [this, y, formula = evaluate_row(y)](int x) { return at(x, y, formula); };
  }

 private:
  /// What the formula of `value` gives along one row, if that has been worked out.
  struct FormulaRow {
    int y = -1;
    std::vector<double> values;
  };

  [[nodiscard]] FormulaRow evaluate_row(int y) const;
  [[nodiscard]] double at(int x, int y, const FormulaRow& formula) const;
  [[nodiscard]] double without_noise(int x, int y, const FormulaRow& formula) const;
  [[nodiscard]] std::uint32_t draw(int x, int y) const;
  [[nodiscard]] double noise_at(int x, int y) const;
  [[nodiscard]] double from_image(int x, int y) const;
  [[nodiscard]] double from_formula(Label label, int x, int y) const;
  /// For the leader, what adder_for(y)(total, anchor's x, anchor's y, capacity) makes of each row's material.
  /// Added in order, those depend on neither the threads nor the ranks.
  template <class Total, class AdderFor>
  [[nodiscard]] std::vector<Total> sum_rows(const Device& device, const AdderFor& adder_for) const;
  [[nodiscard]] double mean_draw(const Device& device) const;
  [[nodiscard]] Summary summarise(const Device& device) const;

  const Initial& initial_;
  const Mesh& mesh_;
  const Walls& walls_;
  const Value& value_ = initial_.keys["value"];
  const Value& levels_ = initial_.keys["range"];
  std::optional<LabelGrid> labels_;
  double mean_draw_;
  Summary summary_;
};

}  // namespace stencilsim::phase_field
