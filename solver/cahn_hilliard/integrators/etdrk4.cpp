// Exponential time differencing: the linear part of the equation is solved exactly, mode by mode.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/cahn_hilliard/integrators/mode_space.hpp"
#include "solver/cahn_hilliard/integrators/right_hand_side.hpp"
#include "solver/run/field_archive.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

template <class Real>
class Etdrk4 final : public Scheme<Real> {
 public:
  Etdrk4(const MixtureSpace<Real>& space, bool adapts) : space_(space), modes_(space), adapts_(adapts) {}

  void start_from(const State<Real>& start, double /*time*/) override {
    analyse(start.front(), start_, local_[0]);
    ++evaluations_;
  }

  void go_on_from(const State<Real>& /*start*/, double /*time*/) override {
    std::swap(earlier_c_, end_.front());
    std::swap(earlier_, start_);
    std::swap(start_, end_amplitudes());
    std::swap(local_[0], end_local());
    earlier_step_ = outcome_.change > 0 && outcome_.lag <= most_lag_of_a_velocity ? step_ : 0;
  }

  double look_ahead(Moment<Real> moment) override {
    values_ = space_.scales().expected(moment.ranges.front(), adapts_);
    return space_.scales().spectral_radius(values_);
  }

  void take(const State<Real>& /*start*/, double /*time*/, double step) override {
    const auto shift =
        static_cast<Real>(shifted_share * space_.scales().curvature(values_) / space_.scales().energy_unit());
    step_ = step;
    run_stages(shift, earlier_step_ > 0 ? step / 2 / earlier_step_ : 0);
    // The last step's velocity may have carried a stage out of the range of c.
    if (earlier_step_ > 0 && !std::isfinite(error_)) run_stages(shift, 0);
  }

  Outcome outcome(const State<Real>& /*start*/, double /*end_time*/, double /*step*/) override {
    if (outcome_.lag > most_lag_of_a_velocity) earlier_step_ = 0;
    outcome_.fields = {
        {error_ * error_ * space_.scales().initial().cells, {}, space_.shared().range_of(end_.front())}};
    return outcome_;
  }

  [[nodiscard]] State<Real>& end() override { return end_; }
  [[nodiscard]] std::int64_t evaluations() const override { return evaluations_; }

  void serialize(const Archive& archive) override {
    // A state that another method left has no velocity.
    if (archive.is_loading() && !archive.has_part("earlier")) return;
    const Archive earlier = archive.part("earlier");
    earlier.serialize("step", earlier_step_);
    serialize_field(earlier, "c", space_.grid(), earlier_c_);
    if (archive.is_loading()) modes_.analyse_field(earlier_c_, earlier_);
  }

 private:
  /// With this weight, a tolerance gives about the same accuracy as it does with rkc.
  static constexpr double error_weight = 6;
  /// The share of the largest f″ that goes into the linear part. The rest is then stable at any step, which
  /// it is not with 0.6.
  static constexpr double shifted_share = 0.75;
  /// A step that was further off is no guide to the next. Following it, a drop at rest would swing.
  static constexpr double most_lag_of_a_velocity = 0.1;

  // These take the place of two stages that have been used up.
  Buffer<Real>& end_amplitudes() { return local_[1]; }
  Buffer<Real>& end_local() { return local_[2]; }

  void analyse(const Field<Real>& c, Buffer<Real>& amplitudes, Buffer<Real>& local) {
    modes_.analyse_field(c, amplitudes);
    modes_.analyse_local(0, local, c.view());
  }

  void run_stages(Real shift, double drift) {
    rules::EtdStep<Real> rule{modes_.equation(shift),
                              space_.scaled(step_),
                              start_.data(),
                              static_cast<Real>(drift),
                              earlier_.data(),
                              {local_[0].data(), local_[1].data(), local_[2].data(), local_[3].data()},
                              phi_.data(),
                              local_[3].data()};
    for_constants(std::integer_sequence<int, 1, 2, 3>{}, [&]<int Stage>() {
      for_each(space_.device(), modes_.extent(), rules::EtdStage<Real, Stage>{rule});
      modes_.synthesise(local_[3]);
      modes_.analyse_local(shift, local_[Stage]);
    });
    rule.out = end_amplitudes().data();
    outcome_ = {};
    error_ = error_weight * std::sqrt(finish_({rule}));
    modes_.synthesise(end_amplitudes());
    modes_.store(end_.front(), space_.mean());
    // The amplitudes are taken from the field, as a resumed run has to, so that both have the same bits.
    analyse(end_.front(), end_amplitudes(), end_local());
    evaluations_ += 4;
    measure_lag(rule);
  }

  /// A change that is lost in rounding counts as none.
  void measure_lag(const rules::EtdStep<Real>& rule) {
    const auto [work, squares, smoothed_squares] = sum_lag_(
        {rule.equation, start_.data(), end_amplitudes().data(), local_[3].data(), end_local().data()});
    const Range wells = space_.scales().wells();
    const double rounding =
        10 * std::numeric_limits<Real>::epsilon() * std::max({wells.width(), -wells.low, wells.high});
    if (!std::isfinite(work)) error_ = NAN;
    if (!(std::sqrt(squares) > rounding)) return;
    outcome_.lag = rule.scaled_step * std::abs(work) / smoothed_squares;
    outcome_.change = std::sqrt(squares);
  }

  const MixtureSpace<Real>& space_;
  ModeSpace<Real> modes_;
  bool adapts_;
  Buffer<Real> start_ = modes_.make_amplitudes();
  std::array<Buffer<Real>, 4> local_{modes_.make_amplitudes(), modes_.make_amplitudes(),
                                     modes_.make_amplitudes(), modes_.make_amplitudes()};
  Buffer<rules::Phi<Real>> phi_{space_.device(),
                                space_.device().kind() == DeviceKind::cuda ? 0 : modes_.size()};
  Reduction<rules::EtdStage<Real, 4>> finish_{space_.device(), modes_.extent(), space_.grid().slab().plane};
  Reduction<rules::EtdLag<Real>> sum_lag_{space_.device(), modes_.extent(), space_.grid().slab().plane};
  State<Real> end_ = space_.shared().make_state(1);
  Range values_;
  double step_ = 0;
  /// The local error, as a root mean square.
  double error_ = 0;
  Outcome outcome_;
  /// The state before the start, its amplitudes, and the step from there. That is 0 if it gives no velocity.
  Field<Real> earlier_c_{space_.grid()};
  Buffer<Real> earlier_ = modes_.make_amplitudes();
  double earlier_step_ = 0;
  std::int64_t evaluations_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Scheme<Real>> make_etdrk4(const MixtureSpace<Real>& space, bool adapts) {
  return std::make_unique<Etdrk4<Real>>(space, adapts);
}

template std::unique_ptr<Scheme<float>> make_etdrk4(const MixtureSpace<float>&, bool);
template std::unique_ptr<Scheme<double>> make_etdrk4(const MixtureSpace<double>&, bool);

}  // namespace stencilsim::cahn_hilliard
