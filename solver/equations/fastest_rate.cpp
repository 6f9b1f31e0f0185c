#include "solver/equations/fastest_rate.hpp"

#include <limits>

namespace stencilsim::equations {
namespace {

template <class Real>
class PowerMethod {
  static constexpr double rounding = std::numeric_limits<Real>::epsilon();
  static constexpr int fewest_rounds = 3;
  static constexpr int most_rounds = 20;
  static constexpr double agreement = 0.02;

  struct Perturbation {
    /// The size that it may have, and that below which rounding would hide it.
    double largest;
    double least;
    double size = 0;
    /// The response over the size in the last round; negative if that is not known.
    double growth = -1;
    double estimate = 0;
    /// How much the field's rate changed when all fields had their largest perturbations.
    double first_response = 0;
  };

 public:
  PowerMethod(const Workspace<Real>& space, Dynamics<Real>& dynamics, const Moment<Real>& moment)
      : space_(space), dynamics_(dynamics), moment_(moment) {}

  FastestRate run() {
    evaluate(moment_.state, rate_);
    const std::vector<Range> rates = space_.ranges_of(rate_);
    // A perturbation that leaves the domain of a logarithm is too large to show how stiff that is.
    for (const double share : {1e-4, 1e-7, 1e-10}) {
      std::vector<Perturbation> all;
      double noise_share = 0;
      for (std::size_t i = 0; i < rates.size(); ++i) {
        const Range values = moment_.ranges[i];
        const double change =
            std::isfinite(rates[i].size()) ? rates[i].size() * dynamics_.rate_unit() * moment_.horizon : 0;
        const double scale = values.size() > 0 ? std::max(values.width(), values.size() / 10)
                             : change > 0      ? change
                                               : 1e-4;
        const double noise = rounding * std::max(values.size(), change);
        // A field that has died out may be about to underflow, and its perturbation must not.
        const double largest = std::max({share * scale, 1e3 * noise, 1e3 * negligible_size(rounding)});
        all.push_back({largest, std::max(1e-6 * largest, 30 * noise)});
        noise_share = std::max(noise_share, noise / largest);
      }
      const bool is_defined = iterate(all);
      found_.noise.clear();
      for (const Perturbation& one : all) found_.noise.push_back(noise_share * one.first_response);
      if (is_defined) break;
    }
    return found_;
  }

 private:
  void evaluate(const State<Real>& state, State<Real>& rate) {
    dynamics_.rate(state, moment_.time, rate);
    ++found_.evaluations;
  }

  template <bool AtFirst>
  void perturb(std::size_t i, double factor) {
    const Grid& grid = space_.grid();
    const auto run = [&]<bool IsSparse>() {
      for_each(space_.device(), grid.stored_extent(),
               rules::Perturb<Real, AtFirst, IsSparse>{
                   grid.layout(space_.everywhere()), moment_.state[i].data(), rate_[i].data(),
                   perturbed_rate_[i].data(), perturbed_[i].data(), factor, static_cast<unsigned>(i),
                   grid.slab().stored().first, grid.extent(), grid.slab().plane});
    };
    space_.everywhere() != 0 ? run.template operator()<true>() : run.template operator()<false>();
  }

  /// Each field keeps the estimate from the last rounds in which its perturbation was large enough to tell.
  /// It spans two rounds, since a pair of fields that oscillate hands the perturbation to and fro. Returns
  /// whether all responses were finite.
  bool iterate(std::vector<Perturbation>& all) {
    bool is_defined = true;
    for (std::size_t i = 0; i < all.size(); ++i) perturb<true>(i, all[i].size = all[i].largest);
    for (int round = 1;; ++round) {
      evaluate(perturbed_, perturbed_rate_);
      double excess = 0;
      for (std::size_t i = 0; i < all.size(); ++i) {
        Perturbation& one = all[i];
        const auto [range, undefined] = find_response_({rate_[i].view(), perturbed_rate_[i].view()});
        is_defined &= undefined == 0;
        if (round == 1) one.first_response = range.size() * dynamics_.rate_unit();
        const double growth = one.size >= one.least ? range.size() / one.size * dynamics_.rate_unit() : -1;
        if (growth >= 0 && (round == 1 || one.growth >= 0))
          one.estimate = round == 1 ? growth : std::sqrt(growth * one.growth);
        one.growth = growth;
        one.size = range.size();
        excess = std::max(excess, one.size / one.largest);
      }
      const auto fastest = std::ranges::max_element(all, {}, &Perturbation::estimate);
      const double before = std::exchange(found_.radius, fastest->estimate);
      found_.field = fastest - all.begin();
      const bool has_settled =
          round >= fewest_rounds && std::abs(found_.radius - before) <= agreement * before;
      if (has_settled || round == most_rounds || !std::isnormal(excess)) return is_defined;
      for (std::size_t i = 0; i < all.size(); ++i) {
        perturb<false>(i, 1 / excess);
        all[i].size /= excess;
      }
    }
  }

  const Workspace<Real>& space_;
  Dynamics<Real>& dynamics_;
  const Moment<Real>& moment_;
  State<Real>& rate_ = *moment_.idle[0];
  State<Real>& perturbed_ = *moment_.idle[1];
  State<Real>& perturbed_rate_ = *moment_.idle[2];
  Reduction<rules::Response<Real>> find_response_{space_.grid(), space_.everywhere()};
  FastestRate found_;
};

}  // namespace

template <class Real>
FastestRate find_fastest_rate(const Workspace<Real>& space, Dynamics<Real>& dynamics,
                              const Moment<Real>& moment) {
  return PowerMethod<Real>(space, dynamics, moment).run();
}

template FastestRate find_fastest_rate(const Workspace<float>&, Dynamics<float>&, const Moment<float>&);
template FastestRate find_fastest_rate(const Workspace<double>&, Dynamics<double>&, const Moment<double>&);

}  // namespace stencilsim::equations
