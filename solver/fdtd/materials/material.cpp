#include "solver/fdtd/materials/material.hpp"

#include <fmt/format.h>

#include <numbers>

#include "solver/fdtd/frequency.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;
constexpr std::size_t max_poles = 64;

/// With the wrong sign it would feed the field.
double passive(const Value& value) {
  if (value.number() < 0)
    value.fail("is negative: such a material has gain, and no time step keeps it stable");
  return value.number();
}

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

}  // namespace

std::complex<double> Material::susceptibility(double frequency) const {
  const double omega = two_pi * frequency;
  std::complex<double> sum;
  for (const Pole& pole : poles)
    sum +=
        pole.strength / std::complex(pole.stiffness - omega * omega * pole.inertia, -omega * pole.friction);
  return sum;
}

schema::Type material_type() {
  using namespace schema;
  const Key strength = required("strength", number(), "what it adds to the static permittivity");
  const Key damping = with_default("damping", number(dimension::frequency), "0", "its width, as a frequency");
  return record(
      {optional("epsilon", formula_of_position(), "the relative permittivity, without the poles; default 1"),
       optional("index", formula_of_position(positive), "the refractive index, in place of epsilon"),
       with_default("mu", number({}, positive), "1", "the relative permeability"),
       with_default("conductivity", number(dimension::conductivity), "0", "in S/m with SI units"),
       optional("drude", list(record(frequency_keys("the plasma frequency") + Keys{damping})),
                "poles of free electrons"),
       optional("lorentz", list(record(Keys{strength} + frequency_keys("of its resonance") + Keys{damping})),
                "resonant poles"),
       optional(
           "debye",
           list(record({strength, required("time", number(dimension::time, positive), "of its relaxation")})),
           "relaxing poles"),
       planned("extinction"), planned("frequency"), planned("wavelength"), planned("table"), planned("band"),
       planned("library")});
}

Material read_material(const Value& entry, const Vacuum& vacuum) {
  Material material{.name = entry.key(),
                    .mu = entry["mu"].number(),
                    .conductivity = passive(entry["conductivity"]),
                    .poles = read_poles(entry, vacuum.speed)};
  const Value* given = entry.one_of({"epsilon", "index"});
  if (given == nullptr) return material;
  // n² = ε·μ.
  const auto epsilon_at = [formula = given->formula(), is_index = given->key() == "index",
                           mu = material.mu](Point at) {
    const double value = formula(at[0], at[1]);
    return is_index ? value * std::abs(value) / mu : value;
  };
  if (!given->formula().is_constant()) {
    material.graded = epsilon_at;
    material.location = given->location();
  } else if (material.epsilon = epsilon_at({}); material.epsilon <= 0) {
    given->fail("must be greater than 0: a permittivity that is not positive at all frequencies cannot be "
                "stable. For a metal, give a drude pole");
  }
  return material;
}

}  // namespace stencilsim::fdtd
