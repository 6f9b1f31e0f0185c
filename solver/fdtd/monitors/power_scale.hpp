#pragma once

#include "solver/fdtd/monitors/spectrum.hpp"

namespace stencilsim::fdtd {

/// The key `relative_to`, for a monitor that takes only `source` there.
schema::Key relative_to_key();

/// What a monitor's powers are divided by: 1, or the power that the first source launches.
class PowerScale {
 public:
  PowerScale() = default;
  /// Divides by the source's power if the key has a value.
  PowerScale(const Value& relative_to, const Study& study);

  [[nodiscard]] bool gives_ratios() const { return static_cast<bool>(key_); }
  [[nodiscard]] std::string unit(const OutputSpec& spec) const { return key_ ? "1" : spec.unit("W/m"); }
  /// By frequency. Where the source launches nothing the divisor is NaN, and the findings get a warning.
  [[nodiscard]] std::vector<double> divisors(const Spectrum& spectrum, const WaveModel& model,
                                             Findings& findings) const;

 private:
  Value key_;
  std::shared_ptr<KnownModes> known_modes_;
};

}  // namespace stencilsim::fdtd
