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

std::vector<Pole> read_poles(const Value& entry, double light_speed) {
  std::vector<Pole> poles;
  const auto omega_squared = [&](const Value& pole) {
    return std::pow(two_pi * read_frequency(pole, light_speed), 2);
  };
  for (const Value& pole : entry["drude"].items())
    poles.push_back({omega_squared(pole), 0, two_pi * passive(pole["damping"]), 1});
  for (const Value& pole : entry["lorentz"].items()) {
    poles.push_back({passive(pole["strength"]) * omega_squared(pole), omega_squared(pole),
                     two_pi * passive(pole["damping"]), 1});
  }
  for (const Value& pole : entry["debye"].items())
    poles.push_back({passive(pole["strength"]), 1, pole["time"].number(), 0});
  if (poles.size() > max_poles) entry.fail(fmt::format("has more than {} poles", max_poles));
  std::erase_if(poles, [](const Pole& pole) { return pole.strength == 0; });
  return poles;
}

Material read_coefficients(const Value& entry, const Vacuum& vacuum) {
  Material material{.name = entry.key(),
                    .mu = entry["mu"].number(),
                    .conductivity = passive(entry["conductivity"]),
                    .poles = read_poles(entry, vacuum.speed)};
  const Value* given = entry.one_of({"epsilon", "index"});
  if (given == nullptr) return material;
  // n² = ε·μ.
  const auto epsilon_of = [is_index = given->key() == "index", mu = material.mu](double value) {
    return is_index ? value * std::abs(value) / mu : value;
  };
  if (const Formula& formula = given->formula(); !formula.is_constant()) {
    material.graded = [=](Point at) { return epsilon_of(formula(at[0], at[1])); };
    material.graded_row = [=](double y, std::span<double> values) {
      formula.evaluate_row(y, values);
      std::ranges::transform(values, values.begin(), epsilon_of);
    };
    material.location = given->location();
  } else if (material.epsilon = epsilon_of(formula()); material.epsilon <= 0) {
    given->fail("must be greater than 0: a permittivity that is not positive at all frequencies cannot be "
                "stable. For a metal, give a drude pole");
  }
  return material;
}

/// Whether one of the keys that mark a way to give a material is there. Keys of another way are then errors.
bool has_form(const Value& entry, const std::vector<std::string>& marks,
              const std::vector<std::string>& others = {}) {
  const auto mark = std::ranges::find_if(marks, [&](const std::string& key) { return bool(entry[key]); });
  if (mark == marks.end()) return false;
  for (const Value& key : entry.items()) {
    // A stored case spells out these defaults.
    const bool is_default =
        (key.key() == "mu" && key.number() == 1) || (key.key() == "conductivity" && key.number() == 0);
    if (key && !is_default &&
        std::ranges::count(marks, key.key()) + std::ranges::count(others, key.key()) == 0)
      key.fail(fmt::format("cannot stand beside '{}': they are two ways to give a material", *mark));
  }
  return true;
}

}  // namespace

std::complex<double> Material::susceptibility(double frequency) const {
  std::complex<double> sum;
  for (const Pole& pole : poles) sum += pole.susceptibility(two_pi * frequency);
  return sum;
}

schema::Type material_type() {
  using namespace schema;
  const Key strength = required("strength", number(), "What the pole adds to the static permittivity.");
  const Key damping = with_default("damping", number(dimension::frequency), "0",
                                   "The pole's damping: its line width, as a frequency.");
  return record(
      Keys{optional("epsilon", formula_of_position(),
                    "The relative permittivity, without the poles; the default is 1."),
           optional("index", formula_of_position(positive), "The refractive index, in place of epsilon."),
           with_default("mu", number({}, positive), "1", "The relative permeability."),
           with_default("conductivity", number(dimension::conductivity), "0",
                        "The electric conductivity, in S/m with SI units."),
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

Material read_material(const Value& entry, const Vacuum& vacuum, Diagnostics& diagnostics) {
  if (has_form(entry, {"library"})) return read_library_material(entry, vacuum);
  if (has_form(entry, {"table", "band"})) return read_index_table(entry, vacuum, diagnostics);
  if (has_form(entry, {"extinction", "frequency", "wavelength"}, {"index", "mu"}))
    return read_complex_index(entry, vacuum);
  return read_coefficients(entry, vacuum);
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
