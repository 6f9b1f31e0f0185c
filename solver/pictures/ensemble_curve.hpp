#pragma once

#include <vector>

#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

/// The mean and the standard deviation of several runs' curves, in each column of pixels.
class EnsembleCurve {
 public:
  struct Sample {
    double x;
    /// NaN if no run has a plottable value there.
    double mean;
    /// That of a sample, with n − 1 in the denominator; 0 for a single run.
    double deviation;
    int runs;
  };

  /// The ruler must outlive the curve.
  EnsembleCurve(const Ruler& x, int columns) : x_(&x), columns_(columns) {}

  /// Takes the runs one after another. A run's points within one column count as their mean, so that a
  /// curve's own slope does not pass for spread.
  void add(double run, Point point);

  /// From the ruler's first end to its last.
  [[nodiscard]] std::vector<Sample> samples() const;

 private:
  /// Welford's running mean and sum of squared deviations, which keep a small spread around a large mean.
  struct Moments {
    int count = 0;
    double mean = 0;
    double squares = 0;

    void include(double value);
  };
  struct Column {
    int index;
    double run;
    Moments x = {};
    Moments within_run = {};
    Moments over_runs = {};

    void end_run();
  };

  const Ruler* x_;
  int columns_;
  /// The columns that have a point, by rising index.
  std::vector<Column> filled_;
};

/// The band from mean − deviation to mean + deviation: a veil for each stretch without a gap, or a bar for a
/// lone point. It is cut off at `floor`.
std::vector<Curve> band_of(const std::vector<EnsembleCurve::Sample>& samples, Colour colour, double floor);

}  // namespace stencilsim::pictures
