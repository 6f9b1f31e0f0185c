#include "solver/cahn_hilliard/mixture_rules.hpp"

#include "kernels/rules/cahn_hilliard.hpp"
#include "solver/cahn_hilliard/physics/material.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// Cahn-Hilliard in the terms of `model: equations`. Its numbers are arguments, so a sweep compiles once.
class MixtureSystem : public System {
  using Kind = Symbol::Kind;

 public:
  MixtureSystem(const Scales& scales, const Material& material, bool has_pieces) : scales_(scales) {
    const double unit = scales.energy_unit();
    energy = bulk_energy(material);
    if (physics_.laplacian == Laplacian::five_point)
      energy = energy + number("kappa", physics_.kappa / unit / 2) * symbols.make(Kind::grad2, 0, {c_});
    add_wetting();
    thermal_noise = physics_.thermal_noise / unit;
    const Expr mobility = number("mobility", scales.mobility_unit() * unit);
    fields = {
        {.name = "c",
         .conserved = {{physics_.mobility.is_constant() ? mobility : mobility * material.mobility(c_), 0}}}};
    if (physics_.long_range > 0) {
      // Each separate piece of a domain has its own mean, and so keeps its mass.
      const Expr mean = number("mean", scales.mean());
      fields[0].rate =
          number("long_range", physics_.long_range) *
          apply(expression::Op::copy,
                (has_pieces ? mean + symbols.make(Kind::fact, CellFact::mean_offset) : mean) - c_);
    }
  }

  /// Keeps c far enough inside its singular ends that no rounding takes it past them.
  void confine(double rounding) {
    const auto [range, limits] = std::pair(physics_.energy.range, physics_.energy.limits);
    if (limits.low == range.low && limits.high == range.high) return;
    const auto bound = [&](double end, double limit, double inward) {
      return limit == end ? -inward * HUGE_VAL
                          : limit + inward * (std::abs(limit - end) + 8 * rounding * std::abs(limit));
    };
    fields[0].confinement = {bound(range.low, limits.low, 1), bound(range.high, limits.high, -1),
                             physics_.confining_share()};
  }

 private:
  Expr number(const std::string& name, double value) {
    return symbols.graph().argument("mixture." + name, value);
  }

  /// In a cut cell's padding, f follows the common tangent between the phases. An interface then costs
  /// nothing there, and does not stick.
  Expr bulk_energy(const Material& material) {
    const Range wells = scales_.wells();
    // This form of the slope takes half of the operations.
    const rules::DoubleWell<Expr> well{number("middle", wells.middle()),
                                       number("half_gap_squared", wells.width() * wells.width() / 4)};
    const Expr f =
        symbols.make(Kind::with_slope, 0,
                     {material.energy(c_), scales_.is_bare_well() ? well.slope(c_) : material.slope(c_), c_});
    if (!physics_.domain.cuts_cells()) return f;
    const Expr low = number("low", scales_.wells().low);
    const Expr tangent = material.energy(low) + number("tangent", scales_.tangent_slope()) * (c_ - low);
    const Expr is_between = apply(
        expression::Op::less, (c_ - low) * (c_ - number("high", scales_.wells().high)), symbols.constant(0));
    return f + apply(expression::Op::chain, symbols.make(Kind::fact, CellFact::padding),
                     is_between * (tangent - f));
  }

  /// The slope of this cubic vanishes in both phases, and its rise between them is the tension times the
  /// cosine.
  void add_wetting() {
    const Range wells = scales_.wells();
    const auto cubic = [&](Expr c) {
      const Expr offset = c - number("middle", wells.middle());
      return offset *
             ((1.0 / 3) * (offset * offset) - number("half_gap_squared", wells.width() * wells.width() / 4));
    };
    // Where grains touch, there is so much wall that the cubic would draw c far beyond a phase.
    const Expr between_phases =
        apply(expression::Op::min, apply(expression::Op::max, c_, number("low", wells.low)),
              number("high", wells.high));
    for (int wall = 0; wall < wall_count; ++wall) {
      if (const double cosine = physics_.wetting.cosines[wall]; cosine != 0)
        wall_energy[wall] = number("wetting", cosine * scales_.wetting_strength() / scales_.energy_unit()) *
                            cubic(wall == edge_wall && physics_.mesh.z ? between_phases : c_);
    }
  }

  const Scales& scales_;
  const Physics& physics_ = scales_.physics();
  Expr c_ = field(0);
};

}  // namespace

MixtureRules::MixtureRules(const Scales& scales, Precision precision, const std::string& method,
                           bool has_pieces) {
  if (scales.is_plain()) return;
  const Physics& physics = scales.physics();
  const Material material(scales);
  const bool is_float32 = precision == Precision::float32;
  MixtureSystem system(scales, material, has_pieces);
  system.confine(is_float32 ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon());
  DiscreteSystem discrete(system, physics.mesh, physics.domain);
  energy = observer_rule(discrete, {discrete.energy_density()}, precision);
  if (physics.laplacian == Laplacian::spectral) return;
  potential = observer_rule(discrete, {discrete.potential(0)}, precision);
  if (method == "etdrk4") return;
  steps.emplace(discrete, RuleStyle{precision, is_float32 && !material.suits_float32(), scales.step_scale()},
                method == "euler");
  if (method == "euler" || physics.mobility.is_constant()) return;
  const Differences& differences = discrete.differences();
  const Expr c = system.field(0);
  const Expr faces =
      differences.conductance(material.mobility(c)) * (differences.spacing(0) * differences.spacing(0));
  cell_diffusion = observer_rule(discrete, {2 * material.curvature(c) * faces}, precision);
}

std::vector<const RuleProgram*> MixtureRules::all() const {
  std::vector<const RuleProgram*> found;
  for (const std::optional<RuleProgram>* rule : {&energy, &potential, &cell_diffusion}) {
    if (*rule) found.push_back(&**rule);
  }
  if (steps) found.insert(found.end(), {&steps->rate, &steps->step});
  return found;
}

}  // namespace stencilsim::cahn_hilliard
