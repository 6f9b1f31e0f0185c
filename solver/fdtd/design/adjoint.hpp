// The gradient of an objective by a design's pixels, from one more run. By reciprocity, a current at the
// monitors gives at each point of the region what a current there would give the objective.
#pragma once

#include <memory>

#include "solver/fdtd/media/design_region.hpp"
#include "solver/fdtd/stepping/measurands.hpp"
#include "solver/fdtd/stepping/wave_model.hpp"

namespace stencilsim::fdtd {

/// Asks a run for the DFT of E in the region, and returns the index of that request.
int record_region(const DesignRegion& region, const FourierSampling& sampling, Setup& setup);

/// Steps a model for a fraction of a second, and returns whether its run is over.
bool advance_a_while(WaveModel& model);

class Adjoint {
 public:
  /// Takes all that it needs of a finished run, which has record_region()'s request. `slopes` are the
  /// objective's, by frequency.
  Adjoint(WaveModel& forward, const DesignRegion& region, int request,
          const std::vector<std::vector<Slope>>& slopes);
  Adjoint(const Adjoint&) = delete;
  Adjoint& operator=(const Adjoint&) = delete;
  ~Adjoint() = default;

  /// The run goes onto the device at the first call. Null if the objective has no slope.
  WaveModel* model(Precision precision, Device& device);
  struct Gradient {
    design::Density by_pixels;
    /// Roughly the share of it that the ends of the two runs leave uncertain.
    double error = 0;
  };
  /// Call it once the model's run is over.
  [[nodiscard]] Gradient gradient();

 private:
  /// A frequency at which the objective has a slope.
  struct Line {
    double frequency;
    /// The forward run's DFT sums in this rank's rows of the region.
    std::vector<std::complex<double>> forward;
    /// The currents that the objective asks for, over those that the pulse plays.
    std::complex<double> scale;
  };

  const DesignRegion& region_;
  Setup setup_;
  double forward_error_;
  std::vector<Line> lines_;
  std::unique_ptr<WaveModel> model_;
};

}  // namespace stencilsim::fdtd
