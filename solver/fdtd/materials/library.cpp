// The coefficients and their ranges are those of the papers named, as Meep's library of materials lists them.
#include "solver/fdtd/materials/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

double frequency_of_microns(double wavelength) { return si_vacuum.speed / (wavelength * 1e-6); }

/// The damping and the energy are in eV.
struct Oscillator {
  double strength;
  double damping;
  double energy;
};

/// ε = 1 + Σ strength·plasma²/(energy² − E² − i·E·damping).
std::vector<Pole> lorentz_drude(double plasma, std::initializer_list<Oscillator> oscillators) {
  const double per_ev = 2 * std::numbers::pi * find_unit("eV")->to_si(1);
  std::vector<Pole> poles;
  for (const auto [strength, damping, energy] : oscillators)
    poles.push_back(
        {strength * std::pow(plasma * per_ev, 2), std::pow(energy * per_ev, 2), damping * per_ev, 1});
  return poles;
}

struct SellmeierTerm {
  double strength;
  double microns;
};

/// ε = 1 + Σ strength·λ²/(λ² − microns²).
std::vector<Pole> sellmeier(std::initializer_list<SellmeierTerm> terms) {
  std::vector<Pole> poles;
  for (const auto [strength, microns] : terms) {
    const double stiffness = std::pow(2 * std::numbers::pi * frequency_of_microns(microns), 2);
    poles.push_back({strength * stiffness, stiffness, 0, 1});
  }
  return poles;
}

struct Published {
  std::string name;
  std::string source;
  Interval microns;
  std::vector<Pole> poles;
};

std::vector<Published> published_materials() {
  const std::string rakic = "Rakić et al., Appl. Opt. 37, 5271 (1998)";
  // clang-format off
  return {
      {"Ag", rakic, {0.248, 12.4},
       lorentz_drude(9.01, {{0.845, 0.048, 0}, {0.065, 3.886, 0.816}, {0.124, 0.452, 4.481},
                            {0.011, 0.065, 8.185}, {0.840, 0.916, 9.083}, {5.646, 2.419, 20.29}})},
      {"Au", rakic, {0.248, 6.2},
       lorentz_drude(9.03, {{0.760, 0.053, 0}, {0.024, 0.241, 0.415}, {0.010, 0.345, 0.830},
                            {0.071, 0.870, 2.969}, {0.601, 2.494, 4.304}, {4.384, 2.214, 13.32}})},
      {"Al", rakic, {0.207, 12.4},
       lorentz_drude(14.98, {{0.523, 0.047, 0}, {0.227, 0.333, 0.162}, {0.050, 0.312, 1.544},
                             {0.166, 1.351, 1.808}, {0.030, 3.382, 3.473}})},
      {"Cu", rakic, {0.207, 12.4},
       lorentz_drude(10.83, {{0.575, 0.030, 0}, {0.061, 0.378, 0.291}, {0.104, 1.056, 2.957},
                             {0.723, 3.213, 5.300}, {0.638, 4.305, 11.18}})},
      {"Si", "Salzberg and Villa, J. Opt. Soc. Am. 47, 244 (1957)", {1.36, 11},
       sellmeier({{10.6684293, 0.301516485}, {0.0030434748, 1.13475115}, {1.54133408, 1104}})},
      {"SiO2", "Malitson, J. Opt. Soc. Am. 55, 1205 (1965)", {0.21, 6.7},
       sellmeier({{0.6961663, 0.0684043}, {0.4079426, 0.1162414}, {0.8974794, 9.896161}})},
      {"Si3N4", "Luke et al., Opt. Lett. 40, 4823 (2015)", {0.31, 5.504},
       sellmeier({{3.0249, 0.1353406}, {40314, 1239.842}})}};
  // clang-format on
}

}  // namespace

schema::Key library_key() {
  std::vector<std::string> names;
  std::vector<std::string> choices;
  for (const Published& material : published_materials())
    choices.push_back(lower_case(names.emplace_back(material.name)));
  return schema::optional("library", schema::choice(choices), "A built-in material: " + listed(names) + ".");
}

Material read_library_material(const Value& entry, const Vacuum& vacuum) {
  const Value& choice = entry["library"];
  if (!vacuum.is_si()) choice.fail("needs 'units: si': in normalized units a wavelength has no size");
  const std::vector<Published> all = published_materials();
  const auto& [name, source, microns, poles] =
      *std::ranges::find(all, choice.text(), [](const Published& one) { return lower_case(one.name); });
  return {.name = entry.key(),
          .poles = poles,
          .location = entry.location(),
          .validity = {{{frequency_of_microns(microns.high), frequency_of_microns(microns.low)},
                        fmt::format("the range of the library's {}, {} to {} µm, from {}", name, microns.low,
                                    microns.high, source)}}};
}

}  // namespace stencilsim::fdtd
