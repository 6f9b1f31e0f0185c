// A wave of one frequency and one wavenumber along an absorber sees it as a ladder network. From that follows
// exactly whether the absorber gives the wave energy. Units are those of profile.hpp.
#pragma once

#include "solver/fdtd/absorber/profile.hpp"

namespace stencilsim::fdtd {

class Ladder {
 public:
  Ladder(const Profile& profile, double courant) : profile_(profile), courant_(courant) {}

  /// The loss at the face with which no wave grows, even if it is bound to a body two cells away. The profile
  /// must be shifted to about `omega`, which makes it harmless far below that.
  [[nodiscard]] double sheet_for_any_wave(double omega) const;

  /// Whether no wave of at least this wavenumber grows, if a clear medium lies between its body and the face.
  [[nodiscard]] bool is_harmless(double wavenumber, double index, double distance) const;

  /// The power that it takes from, or gives to, the evanescent field of a dipole in the plane at this
  /// distance from the face, over the power that the dipole radiates. It rises steeply with the wavelength.
  [[nodiscard]] double near_field_error(double omega, double distance) const;

 private:
  /// As the grid's differences see it. Toward the absorber it falls as exp(−decay·x).
  struct Tail {
    double omega;
    double decay;
    double index;

    [[nodiscard]] double wavenumber_squared() const { return decay * decay + index * index * omega * omega; }
  };

  /// The frequency as the trapezoidal rule sees it.
  [[nodiscard]] double as_stepped(double omega) const;
  /// The main field's slope over its value, just behind the face.
  [[nodiscard]] std::complex<double> admittance(Tail tail) const;
  /// The loss at the face that would cancel the gain, but for a growth that no run is long enough to show.
  [[nodiscard]] double excess_gain(Tail tail, double distance) const;

  const Profile& profile_;
  double courant_;
};

}  // namespace stencilsim::fdtd
