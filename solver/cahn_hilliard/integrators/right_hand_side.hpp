// The dynamics and the scheme that only Cahn-Hilliard has. All its other cases get generated rules.
#pragma once

#include "solver/cahn_hilliard/integrators/mixture_space.hpp"
#include "solver/phase_field/stepping/scheme.hpp"

namespace stencilsim::cahn_hilliard {

/// Rates and potentials are in the compiled rules' units.
template <class Real>
class RightHandSide : public Dynamics<Real> {
 public:
  explicit RightHandSide(const MixtureSpace<Real>& space)
      : rate_unit_(space.scales().step_scale()), weights_(space.device(), max_rkc_stages) {}

  [[nodiscard]] double rate_unit() const final { return rate_unit_; }
  virtual void potential(const Field<Real>& c, Field<Real>& out) = 0;
  /// The sum of dx²·|∇c|² over the cells, if the gradient is spectral. Otherwise the energy's rule has it.
  virtual std::optional<double> gradient_sum(const Field<Real>& /*c*/) { return std::nullopt; }

 protected:
  /// Each stage's weights, on the device.
  const rules::RkcWeights<Real>* weights_for(RkcStep step) {
    if (std::exchange(uploaded_, {step.length, step.stages}) == std::pair(step.length, step.stages))
      return weights_.data();
    std::vector<rules::RkcWeights<Real>> weights;
    for (const auto [last, older, rate, start_rate] : rkc_weights(step.stages, step.length)) {
      weights.push_back({static_cast<Real>(last), static_cast<Real>(older),
                         static_cast<Real>(rate * rate_unit_), static_cast<Real>(start_rate * rate_unit_)});
    }
    weights_.upload(weights);
    return weights_.data();
  }

 private:
  double rate_unit_;
  Buffer<rules::RkcWeights<Real>> weights_;
  std::pair<double, int> uploaded_;
};

/// For a case that Scales::is_plain(), by five-point differences.
template <class Real>
std::unique_ptr<RightHandSide<Real>> make_double_well(const MixtureSpace<Real>& space);

template <class Real>
std::unique_ptr<RightHandSide<Real>> make_spectral(const MixtureSpace<Real>& space);

template <class Real>
std::unique_ptr<Scheme<Real>> make_etdrk4(const MixtureSpace<Real>& space, bool adapts);

/// The fields that make_spectral() and make_etdrk4() take, beside the state.
inline constexpr int spectral_fields = 5;
inline constexpr int etdrk4_fields = 15;

}  // namespace stencilsim::cahn_hilliard
