#pragma once

#include <complex>
#include <vector>

#include "solver/fdtd/sources/guide.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {

/// The fields that a mode of a tilted guide has on its line. Its power is 1, and its phase is 0 at the centre
/// of that power on the line. A `heading` is 1 for the wave whose phase travels toward +axis, and −1 for the
/// other.
class TiltedWave {
 public:
  TiltedWave(const Guide& guide, const Mode& mode);

  /// The phasors at the guide's points().
  [[nodiscard]] std::vector<std::complex<double>> fields(int heading) const;
  /// The weights in the sum of the phasors at those points that says how much of this wave they hold.
  [[nodiscard]] std::vector<std::complex<double>> amplitude_weights(int heading) const;
  /// Launches the wave away from the guide's partners.
  void launch(Source& source) const;

 private:
  /// The fields at a main point and its partner, for the heading 1.
  struct Pair {
    double main;
    double main_phase;
    /// The partner's parts that come of the fields across and along the guide. The second is a quarter period
    /// later.
    double transverse;
    double longitudinal;
    double partner_phase;
  };

  Guide guide_;
  std::vector<Pair> pairs_;
};

/// ¼∫(u₁·v₂* + u₂*·v₁) toward +axis, for two sets of phasors at a guide's points(). Of a set with itself it
/// is the power through the line, and of two different waves of a guide it is 0.
std::complex<double> mutual_power(const Guide& guide, const std::vector<std::complex<double>>& first,
                                  const std::vector<std::complex<double>>& second);

}  // namespace stencilsim::fdtd
