// Finds where a condition of x and y holds, also in films that lie between two samples.
//
// Such a film nearly always comes of an abs, a square, a mod or two comparisons. So each sample also says on
// which branch of those it lies, and two samples on different branches are bisected like an edge.
#pragma once

#include <cmath>
#include <vector>

#include "solver/case/formula/point_program.hpp"
#include "solver/case/formula/sampled_formula.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

class ConditionSearch {
 public:
  /// Each row is sampled at these positions, which ascend.
  ConditionSearch(const Formula& condition, std::int64_t samples, const SampledFormula::Position& x);

  /// Appends the stretches of a row in which the condition holds.
  void add_stretches(double y, std::vector<Interval>& stretches) const;
  /// Appends a height within each film or slit that lies between two rows.
  void add_film_heights(Interval rows, std::vector<double>& heights) const;

 private:
  struct Verdict {
    bool holds;
    double branch;

    /// Where the condition is not a number, it does not hold.
    static Verdict of(double condition, double branch) { return {std::abs(condition) > 0, branch}; }
    [[nodiscard]] bool differs_from(Verdict other) const {
      return holds != other.holds || std::islessgreater(branch, other.branch);
    }
  };

  /// Successive samples of a row with one verdict.
  struct Run {
    std::int64_t end;
    Verdict verdict;
  };

  /// A piece of a row or a column, whose ends have different verdicts.
  struct Bracket {
    double across;
    Interval along;
    Verdict at_low;
    Verdict at_high;
    int forks = 0;
  };

  struct Findings {
    std::vector<double> edges;
    /// Points at which the condition is not as at both ends of their bracket, from the widest brackets on.
    std::vector<double> islands;
  };

  ConditionSearch(const expression::Function& verdict, std::int64_t samples,
                  const SampledFormula::Position& x);

  [[nodiscard]] std::vector<Run> runs_along(double y) const;
  [[nodiscard]] std::vector<Verdict> verdicts_at_middles(std::span<const Bracket> brackets, int axis) const;
  [[nodiscard]] Findings bisect(std::vector<Bracket> brackets, int axis, int halvings) const;

  SampledFormula::Position x_;
  SampledFormula rows_;
  PointProgram points_;
};

}  // namespace stencilsim
