// The right-hand side with the spectral Laplacian: three transforms for each evaluation.
#include "solver/cahn_hilliard/integrators/mode_space.hpp"
#include "solver/cahn_hilliard/integrators/right_hand_side.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

template <class Real>
class Spectral final : public RightHandSide<Real> {
 public:
  explicit Spectral(const MixtureSpace<Real>& space)
      : RightHandSide<Real>(space), space_(space), modes_(space) {}

  void potential(const Field<Real>& c, Field<Real>& out) override { evaluate(c, false, out); }
  void rate(const State<Real>& c, double /*time*/, State<Real>& out) override {
    evaluate(c.front(), true, out.front());
  }

  std::optional<double> gradient_sum(const Field<Real>& c) override {
    modes_.analyse_field(c, amplitudes_);
    return sum_gradient_({modes_.modes(), amplitudes_.data()}) *
           static_cast<double>(space_.grid().extent().cells());
  }

  /// An Euler step is the first stage of an RKC step.
  void euler_steps(StateBinding<Real> state, const EulerSteps& steps) override {
    euler_weights_.upload(std::vector<rules::RkcWeights<Real>>{{0, 0, 0, space_.scaled(steps.step())}});
    FieldBinding<Real> c = state.of(0);
    for (int i = 0; i < steps.count; ++i, c.from = c.to) {
      evaluate(*c.from, true, rate_);
      run({euler_weights_.data(), true, rate_.view().layout, c.from->data(), rate_.data(), rate_.data(),
           c.to->data()});
    }
  }

  void rkc_stages(const RkcFields<Real>& fields, RkcStep step) override {
    const rules::RkcWeights<Real>* const weights = this->weights_for(step);
    for (int i = 0; i < step.stages; ++i) {
      if (i > 0) evaluate(fields.end[0], true, rate_);
      run({weights + i, i == 0, rate_.view().layout, fields.start[0].data(), fields.start_rate[0].data(),
           (i == 0 ? fields.start_rate[0] : rate_).data(), fields.end[0].data(), fields.spare[0].data(),
           fields.older[0].data()});
    }
  }

 private:
  void evaluate(const Field<Real>& c, bool to_rate, Field<Real>& out) {
    modes_.analyse_field(c, amplitudes_);
    modes_.analyse_local(0, local_, c.view());
    for_each(space_.device(), modes_.extent(),
             rules::CompleteModes<Real>{modes_.equation(0), to_rate, amplitudes_.data(), local_.data()});
    modes_.synthesise(local_);
    modes_.store(out, 0);
  }

  void run(const rules::StageFromRate<Real>& stage) {
    for_each(space_.device(), space_.grid().extent(), stage);
  }

  const MixtureSpace<Real>& space_;
  ModeSpace<Real> modes_;
  Buffer<Real> amplitudes_ = modes_.make_amplitudes();
  Buffer<Real> local_ = modes_.make_amplitudes();
  Field<Real> rate_{space_.grid()};
  Buffer<rules::RkcWeights<Real>> euler_weights_{space_.device(), 1};
  Reduction<rules::GradientOfModes<Real>> sum_gradient_{space_.device(), modes_.extent(),
                                                        space_.grid().slab().plane};
};

}  // namespace

template <class Real>
std::unique_ptr<RightHandSide<Real>> make_spectral(const MixtureSpace<Real>& space) {
  return std::make_unique<Spectral<Real>>(space);
}

template std::unique_ptr<RightHandSide<float>> make_spectral(const MixtureSpace<float>&);
template std::unique_ptr<RightHandSide<double>> make_spectral(const MixtureSpace<double>&);

}  // namespace stencilsim::cahn_hilliard
