#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "solver/cahn_hilliard/integrators/rkc_weights.hpp"
#include "solver/cahn_hilliard/integrators/scheme.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

template <class Real>
class Rkc final : public Scheme<Real> {
 public:
  Rkc(const Workspace<Real>& space, RightHandSide<Real>& equation) : space_(space), equation_(equation) {
    equation.prepare_rkc();
  }

  void start_from(const Field<Real>& start) override { evaluate(start, start_rate_); }

  void go_on_from(const Field<Real>& start) override {
    if (!spare_is_end_rate_) evaluate(start, spare_);
    std::swap(start_rate_, spare_);
  }

  void take(const Field<Real>& start, double step, Range values) override {
    // A field that needs more than the most is on its way to a fault.
    const auto stages = static_cast<int>(
        std::min<double>(max_rkc_stages, rkc_stages_for(step * spectral_radius(start, values))));
    spare_is_end_rate_ = false;
    upload_weights(step, stages);
    equation_.rkc_stages({start, start_rate_, end_, spare_, older_, older_spare_}, weights_.data(), stages);
    evaluations_ += stages - 1;
  }

  typename Scheme<Real>::Outcome outcome(const Field<Real>& start, double step) override {
    evaluate(end_, spare_);
    spare_is_end_rate_ = true;
    const auto [squares, range] = sum_error_(
        {start.view(), start_rate_.view(), end_.view(), spare_.view(), step * space_.scales().step_scale()});
    return {std::sqrt(squares / space_.scales().initial().cells), range};
  }

  [[nodiscard]] Field<Real>& end() override { return end_; }

  [[nodiscard]] double longest_step(Range values, double tolerance) const override {
    const double stages =
        std::clamp<double>(std::sqrt(tolerance / std::numeric_limits<Real>::epsilon()), 10, max_rkc_stages);
    return rkc_stiffness_for(static_cast<int>(stages)) / space_.scales().spectral_radius(values);
  }
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_; }

 private:
  [[nodiscard]] double spectral_radius(const Field<Real>& c, Range values) const {
    const Scales& scales = space_.scales();
    if (!scales.may_have_stiff_cells(values)) return scales.spectral_radius(values);
    const Mesh& mesh = space_.physics().mesh;
    const Range rates = find_diffusion_(
        {space_.programs().curvature_and_mobilities.template handle<rules::MaterialFormulas<Real, 4>>(),
         static_cast<Real>(mesh.aspect()), c.view(), space_.walls().view(), space_.cuts().view(),
         mesh.extent()});
    return scales.spectral_radius(values, rates.high * scales.step_scale());
  }

  void evaluate(const Field<Real>& c, Field<Real>& rate) {
    equation_.rate(c, rate);
    ++evaluations_;
  }

  void upload_weights(double step, int stages) {
    if (std::exchange(uploaded_, {step, stages}) == std::pair(step, stages)) return;
    std::vector<rules::RkcWeights<Real>> weights;
    for (const auto [last, older, rate, start_rate] : rkc_weights(stages)) {
      weights.push_back({static_cast<Real>(last), static_cast<Real>(older), space_.scaled(rate * step),
                         space_.scaled(start_rate * step)});
    }
    weights_.upload(weights);
  }

  const Workspace<Real>& space_;
  RightHandSide<Real>& equation_;
  Reduction<rules::RkcError<Real>> sum_error_{space_.grid()};
  Reduction<rules::CellDiffusion<Real>> find_diffusion_{space_.grid()};
  Buffer<rules::RkcWeights<Real>> weights_{space_.device(), max_rkc_stages};
  std::pair<double, int> uploaded_;
  Field<Real> start_rate_{space_.grid()};
  Field<Real> end_{space_.grid()};
  Field<Real> spare_{space_.grid()};
  Field<Real> older_{space_.grid()};
  Field<Real> older_spare_{space_.grid()};
  bool spare_is_end_rate_ = false;
  std::int64_t evaluations_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Scheme<Real>> make_rkc(const Workspace<Real>& space, RightHandSide<Real>& equation) {
  return std::make_unique<Rkc<Real>>(space, equation);
}

template std::unique_ptr<Scheme<float>> make_rkc(const Workspace<float>&, RightHandSide<float>&);
template std::unique_ptr<Scheme<double>> make_rkc(const Workspace<double>&, RightHandSide<double>&);

}  // namespace stencilsim::cahn_hilliard
