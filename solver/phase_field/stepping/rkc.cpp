#include <algorithm>
#include <limits>
#include <utility>

#include "solver/phase_field/stepping/scheme.hpp"

namespace stencilsim::phase_field {
namespace {

template <class Real>
class Rkc final : public Scheme<Real> {
 public:
  Rkc(const Workspace<Real>& space, Dynamics<Real>& dynamics, Control<Real>& control, std::size_t fields)
      : space_(space), dynamics_(dynamics), control_(control), fields_(fields) {
    dynamics.prepare_rkc();
  }

  void start_from(const State<Real>& start, double time) override { evaluate(start, time, start_rate_); }

  void go_on_from(const State<Real>& start, double time) override {
    // A resumed run has the same bits only if the rate is taken at exactly this time.
    if (time_of_end_rate_ != time) evaluate(start, time, spare_);
    std::swap(start_rate_, spare_);
  }

  double look_ahead(Moment<Real> moment) override {
    moment.idle = {&end_, &older_, &older_spare_};
    return radius_ = control_.spectral_radius(moment);
  }

  void take(const State<Real>& start, double time, double step) override {
    is_third_order_ = control_.wants_third_order(step * radius_);
    // A field that needs more than the most is on its way to a fault.
    const int stages =
        is_third_order_ ? 3
                        : static_cast<int>(std::min<double>(max_rkc_stages, rkc_stages_for(step * radius_)));
    time_of_end_rate_.reset();
    dynamics_.rkc_stages({start, start_rate_, end_, spare_, older_, older_spare_},
                         {time, step, stages, is_third_order_});
    evaluations_ += stages - 1;
  }

  Outcome outcome(const State<Real>& start, double end_time, double step) override {
    evaluate(end_, *(time_of_end_rate_ = end_time), spare_);
    Outcome found;
    found.is_third_order = is_third_order_;
    for (std::size_t i = 0; i < fields_; ++i) {
      found.fields.push_back(
          sum_error_({start[i].view(), start_rate_[i].view(), end_[i].view(), spare_[i].view(),
                      space_.domain_walls(), step * dynamics_.rate_unit()}));
    }
    return found;
  }

  [[nodiscard]] State<Real>& end() override { return end_; }

  [[nodiscard]] double longest_step(double tolerance) const override {
    const double stages =
        std::clamp<double>(std::sqrt(tolerance / std::numeric_limits<Real>::epsilon()), 10, max_rkc_stages);
    return rkc_stiffness_for(static_cast<int>(stages)) / radius_;
  }
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_ + control_.evaluations(); }

 private:
  void evaluate(const State<Real>& state, double time, State<Real>& rate) {
    dynamics_.rate(state, time, rate);
    ++evaluations_;
  }

  const Workspace<Real>& space_;
  Dynamics<Real>& dynamics_;
  Control<Real>& control_;
  std::size_t fields_;
  Reduction<rules::RkcError<Real>> sum_error_{space_.grid(), space_.everywhere()};
  State<Real> start_rate_ = space_.make_state(fields_);
  State<Real> end_ = space_.make_state(fields_);
  State<Real> spare_ = space_.make_state(fields_);
  State<Real> older_ = space_.make_state(fields_);
  State<Real> older_spare_ = space_.make_state(fields_);
  /// Set while the spare holds the rate at the end.
  std::optional<double> time_of_end_rate_;
  double radius_ = 0;
  bool is_third_order_ = false;
  std::int64_t evaluations_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Scheme<Real>> make_rkc(const Workspace<Real>& space, Dynamics<Real>& dynamics,
                                       Control<Real>& control, std::size_t fields) {
  return std::make_unique<Rkc<Real>>(space, dynamics, control, fields);
}

template std::unique_ptr<Scheme<float>> make_rkc(const Workspace<float>&, Dynamics<float>&, Control<float>&,
                                                 std::size_t);
template std::unique_ptr<Scheme<double>> make_rkc(const Workspace<double>&, Dynamics<double>&,
                                                  Control<double>&, std::size_t);

}  // namespace stencilsim::phase_field
