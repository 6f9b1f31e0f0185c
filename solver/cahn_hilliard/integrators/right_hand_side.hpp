#pragma once

#include <memory>
#include <optional>

#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "solver/cahn_hilliard/integrators/workspace.hpp"

namespace stencilsim::cahn_hilliard {

template <class Real>
struct RkcFields {
  const Field<Real>& start;
  const Field<Real>& start_rate;
  Field<Real>& end;
  // Scratch.
  Field<Real>& spare;
  Field<Real>& older;
  Field<Real>& older_spare;
};

struct EulerSteps {
  /// The number of the first of these steps in the whole run.
  std::int64_t first;
  int count;
  double whole_step;
  /// The share of a whole step. An extra step to an output time is shorter.
  double part = 1;

  [[nodiscard]] double step() const { return whole_step * part; }
};

/// The equation on a grid, and the explicit steps that are fused with it. It hides which Laplacian, and which
/// of the compiled equations, a case takes. Rates and potentials are in the rules' units.
template <class Real>
class RightHandSide {
 public:
  virtual ~RightHandSide() = default;

  virtual void potential(const Field<Real>& c, Field<Real>& out) = 0;
  virtual void rate(const Field<Real>& c, Field<Real>& out) = 0;
  /// The sum of dx²·|∇c|² over the cells, unless that is the one of the differences across faces.
  virtual std::optional<double> gradient_sum(const Field<Real>& /*c*/) { return std::nullopt; }

  /// `c` needs a spare for more than one step.
  virtual void euler_steps(FieldBinding<Real> c, const EulerSteps& steps) = 0;
  /// The count of steps should be a multiple of this.
  [[nodiscard]] virtual int euler_depth() { return 1; }
  /// Does the set-up that the first stages would.
  virtual void prepare_rkc() {}
  /// `weights` are on the device.
  virtual void rkc_stages(const RkcFields<Real>& fields, const rules::RkcWeights<Real>* weights,
                          int stages) = 0;

  /// The first cell that was not finite in a result since the last call, if that is known.
  virtual std::optional<Fault> take_fault() { return std::nullopt; }
};

template <class Real>
std::unique_ptr<RightHandSide<Real>> make_five_point(const Workspace<Real>& space, std::uint64_t seed);

template <class Real>
std::unique_ptr<RightHandSide<Real>> make_spectral(const Workspace<Real>& space);

/// The fields that the spectral Laplacian needs.
inline constexpr int spectral_fields = 5;

}  // namespace stencilsim::cahn_hilliard
