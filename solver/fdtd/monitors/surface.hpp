// Lines through which power flows. They are made of the grid's node lines, on which the scheme conserves
// energy exactly; one that lies between two is their weighted mean.
#pragma once

#include <complex>
#include <vector>

#include "solver/fdtd/monitors/spectrum.hpp"
#include "solver/fdtd/space/placement.hpp"

namespace stencilsim::fdtd {

class Surface {
 public:
  struct Element {
    Point position;
    int axis;
    /// 1 if the element's outside is toward +axis, else −1.
    int outward;
    double length;
  };

  /// The main field u and its partner v on each element, so signed that ½·Re(u·v*) flows outward.
  struct Phasors {
    std::vector<std::complex<double>> main;
    std::vector<std::complex<double>> partner;
  };

  /// A single line, whose outside is toward +x or +y.
  Surface(const Section& section, const Space& space);
  Surface(const Box& box, const Space& space);

  [[nodiscard]] const std::vector<Element>& elements() const { return elements_; }
  /// The main points nearest to the elements.
  [[nodiscard]] std::vector<YeePoint> points(const Space& space) const;
  /// Warns if one of the sides lies in the absorber or in metal.
  void check(const Value& keys, const Study& study, Diagnostics& diagnostics) const;
  /// Throws if it crosses the edge of a plane wave's box. It would then radiate a part of the incident wave.
  void require_one_side_of_plane_waves(const Value& keys, const Study& study) const;

  /// Adds the surface's DFT request to a run, and returns its index.
  int record(const Spectrum& spectrum, Setup& setup, double leverage = 1) const;
  /// The phasors at each frequency.
  [[nodiscard]] std::vector<Phasors> phasors(const Spectrum& spectrum, int request, WaveModel& model) const;
  /// The time-averaged power that flows outward, per length along z.
  [[nodiscard]] double power(const Phasors& phasors) const;
  /// The outward power at each frequency, with its derivatives by the DFT sums.
  [[nodiscard]] std::vector<Observable> powers(const Spectrum& spectrum, int request, WaveModel& model) const;

 private:
  /// The factors from the DFT sums of the channels to the phasors: main and partner of each element in turn.
  [[nodiscard]] std::vector<std::complex<double>> factors(const Spectrum& spectrum, std::size_t frequency,
                                                          std::complex<double> source_sum,
                                                          const Space& space) const;
  void add_side(const Section& section, int outward, const Space& space);

  std::vector<Element> elements_;
};

}  // namespace stencilsim::fdtd
