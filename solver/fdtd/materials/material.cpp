#include "solver/fdtd/materials/material.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/materials/library.hpp"
#include "solver/fdtd/materials/measured.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;
constexpr std::size_t max_poles = 64;

using expression::Expr;
using Of = Gradation::Of;

/// Reads a conductivity or a pole's strength, times a factor. A formula goes to the grading, and gives 0
/// here.
double read_response(const Value& key, double factor, Of of, Material& material) {
  if (key.formula().is_constant()) return passive(key) * factor;
  expression::Graph graph;
  const Formula scaled(factor * key.formula().of({graph.variable(0), graph.variable(1)}));
  material.graded.parts.emplace_back(gradation_by(scaled, of, key.location())).pole = material.poles.size();
  return 0;
}

void read_poles(const Value& entry, double light_speed, Material& material) {
  if (entry["drude"].items().size() + entry["lorentz"].items().size() + entry["debye"].items().size() >
      max_poles)
    entry.fail(fmt::format("has more than {} poles", max_poles));
  const auto omega_squared = [&](const Value& pole) {
    return std::pow(two_pi * read_frequency(pole, light_speed), 2);
  };
  const auto add = [&](const Value& strength, Pole of_unit_strength) {
    Pole pole = of_unit_strength;
    pole.strength = read_response(strength, pole.strength, Of::strength, material);
    if (pole.strength != 0 || !strength.formula().is_constant()) material.poles.push_back(pole);
  };
  for (const Value& pole : entry["drude"].items())
    material.poles.push_back({omega_squared(pole), 0, two_pi * passive(pole["damping"]), 1});
  for (const Value& pole : entry["lorentz"].items())
    add(pole["strength"], {omega_squared(pole), omega_squared(pole), two_pi * passive(pole["damping"]), 1});
  for (const Value& pole : entry["debye"].items()) add(pole["strength"], {1, 1, pole["time"].number(), 0});
}

/// The principal values of `epsilon` or `index`, as permittivities.
std::array<Expr, 3> principal_values(const Value& given, double mu, const std::vector<Expr>& position) {
  const auto along = [&](int axis) {
    const Value& key = given.part(axis);
    Expr value = key.formula().of(position);
    // n² = ε·μ.
    if (given.key() == "index")
      value = value * apply(expression::Op::abs, value) / value.graph().constant(mu);
    if (value.is_uniform() && value.node().value <= 0) {
      key.fail("must be greater than 0: a permittivity that is not positive at all frequencies cannot be "
               "stable. For a metal, give a drude pole");
    }
    return value;
  };
  return {along(0), along(1), along(2)};
}

/// The cosine and the sine of twice the angle, which is how a deviator turns.
std::array<Expr, 2> doubled_turn(const Value& angle, const std::vector<Expr>& position) {
  expression::Graph& graph = position.front().graph();
  if (angle && !angle.formula().is_constant()) {
    const Expr doubled = std::numbers::pi / 90 * angle.formula().of(position);
    return {apply(expression::Op::cos, doubled), apply(expression::Op::sin, doubled)};
  }
  const auto [cosine, sine] = direction(angle ? 2 * angle.number() : 0);
  return {graph.constant(cosine), graph.constant(sine)};
}

void read_epsilon(const Value& entry, const Value& given, bool is_tm, Material& material) {
  expression::Graph graph;
  const std::vector position{graph.variable(0), graph.variable(1)};
  const auto number_or_graded = [&](Expr value, Of of, double otherwise) {
    if (value.is_uniform()) return value.node().value;
    material.graded.parts.push_back(gradation_by(Formula(value), of, given.location()));
    return otherwise;
  };
  const auto [first, second, along_z] = principal_values(given, material.mu, position);
  const Expr half_difference = 0.5 * (first - second);
  const bool is_isotropic =
      is_tm || first == second || (half_difference.is_uniform() && half_difference.node().value == 0);
  material.epsilon = number_or_graded(is_tm          ? along_z
                                      : is_isotropic ? first
                                                     : 0.5 * (first + second),
                                      Of::epsilon, 1);
  if (is_isotropic) return;
  const auto [cosine, sine] = doubled_turn(entry["angle"], position);
  material.deviator = {number_or_graded(times(half_difference, cosine), Of::deviator_xx, 0),
                       number_or_graded(times(half_difference, sine), Of::deviator_xy, 0)};
  if (first.is_uniform() && second.is_uniform() && material.substance().is_too_anisotropic()) {
    given.fail(
        fmt::format("has permittivities in the plane that differ by more than the factor {}, which the grid "
                    "resolves only with an angle that is a multiple of 90",
                    Substance::most_turned_ratio));
  }
}

Material read_coefficients(const Value& entry, const Vacuum& vacuum, bool is_tm) {
  Material material{.name = entry.key(), .mu = entry["mu"].number()};
  material.conductivity = read_response(entry["conductivity"], 1, Of::conductivity, material);
  read_poles(entry, vacuum.speed, material);
  const Value* given = entry.one_of({"epsilon", "index"});
  if (entry["angle"] && (given == nullptr || given->kind() != Value::Kind::list))
    entry["angle"].fail("turns principal axes, so it needs an epsilon or an index of the form [XX, YY, ZZ]");
  if (given != nullptr) read_epsilon(entry, *given, is_tm, material);
  return material;
}

/// Whether one of the keys that mark a way to give a material is there. Keys of another way are then errors,
/// which `form` explains.
bool has_form(const Value& entry, std::string_view form, const std::vector<std::string>& marks,
              const std::vector<std::string>& others = {}) {
  const auto mark = std::ranges::find_if(marks, [&](const std::string& key) { return bool(entry[key]); });
  if (mark == marks.end()) return false;
  for (const Value& key : entry.items()) {
    // A stored case spells out these defaults.
    const bool is_default = (key.key() == "mu" && key.number() == 1) ||
                            (key.key() == "conductivity" && key.formula().is_constant() && key.number() == 0);
    if (key && !is_default && key.key() != "chi3" &&
        std::ranges::count(marks, key.key()) + std::ranges::count(others, key.key()) == 0)
      key.fail(fmt::format("cannot stand beside '{}', since {}", *mark, form));
  }
  return true;
}

Material read_linear_material(const Value& entry, const Vacuum& vacuum, bool is_tm,
                              Diagnostics& diagnostics) {
  if (has_form(entry, "the library gives the whole material", {"library"}))
    return read_library_material(entry, vacuum);
  if (has_form(entry, "a table gives the whole material", {"table", "band"}))
    return read_index_table(entry, vacuum, diagnostics);
  if (has_form(entry, "that gives the material by its index and extinction at one frequency",
               {"extinction", "frequency", "wavelength"}, {"index", "mu"}))
    return read_complex_index(entry, vacuum);
  return read_coefficients(entry, vacuum, is_tm);
}

}  // namespace

std::complex<double> Material::susceptibility(double frequency) const {
  std::complex<double> sum;
  for (const Pole& pole : poles) sum += pole.susceptibility(two_pi * frequency);
  return sum;
}

bool differ_in_mu(const std::vector<Material>& materials) {
  return std::ranges::any_of(materials, [&](const Material& other) { return other.mu != materials[0].mu; });
}

schema::Type material_type() {
  using namespace schema;
  const Key strength =
      required("strength", formula_of_position(), "What the pole adds to the static permittivity.");
  const auto one_or_principal = [](const Type& value) { return either({value, list(value, 3, 3)}); };
  Type conductivity = formula_of_position();
  conductivity.dimension = dimension::conductivity;
  const Key damping = with_default("damping", number(dimension::frequency), "0",
                                   "The pole's damping: its line width, as a frequency.");
  return record(
      Keys{
          optional("epsilon", one_or_principal(formula_of_position()),
                   "The relative permittivity without the poles, or its principal values [XX, YY, ZZ]; the "
                   "default is 1."),
          optional("index", one_or_principal(formula_of_position(positive)),
                   "The refractive index or its principal values, in place of epsilon."),
          optional("angle", formula_of_position(),
                   "The direction of the first principal axis, in degrees from +x; the default is 0."),
          with_default("mu", number({}, positive), "1", "The relative permeability."),
          with_default("conductivity", conductivity, "0", "The electric conductivity, in S/m with SI units."),
          optional("drude", list(record(frequency_keys("The plasma frequency.") + Keys{damping})),
                   "Drude poles, which describe free electrons."),
          optional("lorentz",
                   list(record(Keys{strength} + frequency_keys("The pole's resonance frequency.") +
                               Keys{damping})),
                   "Lorentz poles, which describe resonances."),
          optional("debye",
                   list(record({strength, required("time", number(dimension::time, positive),
                                                   "The pole's relaxation time.")})),
                   "Debye poles, which describe relaxation."),
          optional("chi3", number(),
                   "The Kerr effect: D gains the term eps0 * chi3 * |E|^2 * E. With SI units it is a plain "
                   "number, in m^2/V^2."),
          optional("extinction", number(),
                   "The k of the complex index n + ik; it needs index and frequency."),
          optional("table", file(),
                   "Optical constants to fit with poles: a CSV file, or refractiveindex.info's YAML."),
          optional("band", pair(frequency_or_wavelength(positive)),
                   "The two ends of the range over which the table is fitted; by default, all of it."),
          library_key()} +
      frequency_keys("The frequency at which index and extinction hold."));
}

double passive(const Value& value) {
  if (value.number() < 0)
    value.fail("is negative: such a material has gain, and no time step keeps it stable");
  return value.number();
}

Material read_material(const Value& entry, const Vacuum& vacuum, bool is_tm, Diagnostics& diagnostics) {
  Material material = read_linear_material(entry, vacuum, is_tm, diagnostics);
  if (entry["chi3"]) material.stated_chi3 = entry["chi3"].number();
  if (material.is_nonlinear() && material.is_turned())
    entry["chi3"].fail(
        "cannot be in a crystal whose axes are turned in TE; its angle must be a multiple of 90");
  return material;
}

void check_validity(const Material& material, Interval used, const Vacuum& vacuum, Diagnostics& diagnostics) {
  if (!material.validity) return;
  const auto& [band, description] = *material.validity;
  const bool is_too_low = used.low * band_rounding < band.low;
  if (!is_too_low && used.high <= band.high * band_rounding) return;
  const double frequency = is_too_low ? used.low : used.high;
  diagnostics.warn(material.location,
                   fmt::format("materials.{} is used at the frequency {}, but is not valid outside {}",
                               material.name, frequency_in_words(frequency, vacuum), description));
}

}  // namespace stencilsim::fdtd
