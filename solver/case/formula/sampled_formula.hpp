#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/expression/row_program.hpp"
#include "solver/case/formula/formula.hpp"
#include "solver/case/formula/point_program.hpp"

namespace stencilsim {

/// Formulas of x and y that are sampled along many lines, at the same x on each. Their parts that depend on x
/// alone are worked out only once. The values have the formulas' own bits.
class SampledFormula {
 public:
  using Position = std::function<double(std::int64_t sample)>;
  /// Each formula's values begin stretch_length after those of the one before.
  using Visit = std::function<void(std::int64_t first_sample, int count, const double* values)>;

  SampledFormula(const expression::Function& formulas, std::int64_t samples, Position position);

  /// Hands over the values along the line at y, one stretch after another. Where none of them varies, it
  /// hands over the last stretch alone. Any thread may call it.
  void along_row(double y, const Visit& visit) const;

 private:
  /// The largest parts that depend on x alone, and the formulas as a function of those and then of y.
  struct Split {
    expression::Function parts;
    expression::Function rest;
  };

  static Split split(const expression::Function& function);
  [[nodiscard]] int part_count() const { return static_cast<int>(split_.parts.outputs.size()); }
  [[nodiscard]] int length_of_stretch(std::int64_t first) const;
  /// Fills a row with a stretch's x, and the following rows with its parts.
  void work_out_parts(std::int64_t first, double* rows) const;
  void whole_along_row(double y, const Visit& visit) const;

  std::int64_t samples_;
  Position position_;
  Split split_;
  expression::RowProgram<double> parts_;
  /// The rows of the parts, for as many of the first stretches as there is room for.
  std::vector<double> table_;
  /// The formulas as they are, if a fractal of y makes them too long to be planned anew for each line.
  std::optional<PointProgram> whole_;
};

}  // namespace stencilsim
