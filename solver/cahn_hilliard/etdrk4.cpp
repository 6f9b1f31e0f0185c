// Exponential time differencing: the linear part of the equation is solved exactly, mode by mode.
#include <cmath>

#include "solver/cahn_hilliard/mode_space.hpp"
#include "solver/cahn_hilliard/scheme.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

template <class Real>
class Etdrk4 final : public Scheme<Real> {
 public:
  explicit Etdrk4(const Workspace<Real>& space) : space_(space), modes_(space) {}

  void start_from(const Field<Real>& start) override { modes_.analyse_field(start, start_); }

  void take(const Field<Real>& start, double step, Range values) override {
    // With half the largest f″ in the linear part, the rest is stable at any step.
    shift_ = static_cast<Real>(space_.regime().curvature(values) / 2 / space_.regime().energy_unit());
    const rules::EtdStep<Real> rule{modes_.equation(shift_),
                                    space_.scaled(step),
                                    start_.data(),
                                    {local_[0].data(), local_[1].data(), local_[2].data()},
                                    phi_.data(),
                                    work_.data()};
    modes_.analyse_local(shift_, local_[0], start.view());
    run_stage<1>(rule, local_[1]);
    run_stage<2>(rule, local_[2]);
    run_stage<3>(rule, work_);
    error_ = std::sqrt(finish_({rule}));
    modes_.synthesise(work_);
    modes_.store(end_, space_.mean());
    evaluations_ += 4;
  }

  typename Scheme<Real>::Outcome outcome(const Field<Real>& /*start*/, double /*step*/) override {
    return {error_weight * error_, space_.range_of(end_)};
  }

  [[nodiscard]] Field<Real>& end() override { return end_; }
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_; }

 private:
  /// With it, a tolerance gives about the same accuracy as it does with rkc.
  static constexpr double error_weight = 6;

  template <int Stage>
  void run_stage(const rules::EtdStep<Real>& rule, Buffer<Real>& local) {
    for_each(space_.device(), modes_.extent(), rules::EtdStage<Real, Stage>{rule});
    modes_.synthesise(work_);
    modes_.analyse_local(shift_, local);
  }

  const Workspace<Real>& space_;
  ModeSpace<Real> modes_;
  Buffer<Real> start_ = modes_.make_amplitudes();
  std::array<Buffer<Real>, 3> local_{modes_.make_amplitudes(), modes_.make_amplitudes(),
                                     modes_.make_amplitudes()};
  Buffer<Real> work_ = modes_.make_amplitudes();
  Buffer<rules::Phi<Real>> phi_{space_.device(),
                                space_.device().kind() == DeviceKind::cuda ? 0 : modes_.size()};
  Reduction<rules::EtdStage<Real, 4>> finish_{space_.device(), modes_.extent()};
  Field<Real> end_{space_.grid()};
  Real shift_ = 0;
  double error_ = 0;
  std::int64_t evaluations_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Scheme<Real>> make_etdrk4(const Workspace<Real>& space) {
  return std::make_unique<Etdrk4<Real>>(space);
}

template std::unique_ptr<Scheme<float>> make_etdrk4(const Workspace<float>&);
template std::unique_ptr<Scheme<double>> make_etdrk4(const Workspace<double>&);

}  // namespace stencilsim::cahn_hilliard
