// A wave of one frequency and one wavenumber along an absorber sees it as a ladder network. From that follows
// exactly whether the absorber gives the wave energy. Units are those of profile.hpp.
#pragma once

#include "solver/fdtd/absorber/profile.hpp"

namespace stencilsim::fdtd {

class Ladder {
 public:
  Ladder(const Profile& profile, double courant) : profile_(profile), courant_(courant) {}

  /// The loss that the absorber's inner face needs so that no wave grows, even one bound to a body two cells
  /// away. The profile's frequency shift must be about `omega`, which makes it harmless far below that.
  [[nodiscard]] double sheet_for_any_wave(double omega) const;

  /// Whether no wave of at least this wavenumber grows, if a clear medium lies between its body and the face.
  [[nodiscard]] bool is_harmless(double wavenumber, double index, double distance) const;

  /// The power that the absorber exchanges with the evanescent field of an in-plane dipole at this distance,
  /// over the power that the dipole radiates. This error rises steeply with the wavelength.
  [[nodiscard]] double near_field_error(double omega, double distance) const;

  /// The amplitude that returns of a plane wave with these wavenumbers along the face and across it.
  [[nodiscard]] double echo(double omega, double along, double across) const;

 private:
  /// The evanescent tail of a bound wave, as the grid's differences see it. Toward the absorber it falls as
  /// exp(−decay·x).
  struct Tail {
    double omega;
    double decay;
    double index;

    [[nodiscard]] double wavenumber_squared() const { return decay * decay + index * index * omega * omega; }
  };

  /// The frequency as the trapezoidal rule sees it.
  [[nodiscard]] double as_stepped(double omega) const;
  /// The main field's slope over its value, just behind the face.
  [[nodiscard]] std::complex<double> admittance(double omega, double along_squared,
                                                double decay_squared) const;
  [[nodiscard]] std::complex<double> admittance(Tail tail) const {
    return admittance(tail.omega, tail.wavenumber_squared(), tail.decay * tail.decay);
  }
  /// The loss at the face that would cancel a tail's amplification, less a growth too slow for any run to
  /// show.
  [[nodiscard]] double excess_gain(Tail tail, double distance) const;

  const Profile& profile_;
  double courant_;
};

}  // namespace stencilsim::fdtd
