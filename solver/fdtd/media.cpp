#include "solver/fdtd/media.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "solver/case/words.hpp"

namespace stencilsim::fdtd {
namespace {

Material read_material(const Value& value) {
  Material material{.mu = value["mu"].number(), .conductivity = value["conductivity"].number()};
  const Value* given = value.one_of({"epsilon", "index"});
  if (given == nullptr) return material;
  if (!given->formula().is_constant())
    given->fail("as a formula of x and y is not built yet in this version");
  // n² = ε·μ.
  material.epsilon =
      given->key() == "index" ? given->number() * given->number() / material.mu : given->number();
  return material;
}

/// Gives each material a label when it is first used.
class Palette {
 public:
  Palette(const Value& materials, Diagnostics& diagnostics) {
    for (const Value& entry : materials.items()) {
      if (const std::string name = lower_case(entry.key()); name == "vacuum" || name == "pec") {
        diagnostics.error({entry.location(),
                           fmt::format("the material {} is built in; choose another name", in_quotes(name))});
        continue;
      }
      defined_[entry.key()] = diagnostics.try_reading([&] { return read_material(entry); });
    }
  }

  Label label_of(const Value& name) {
    const std::string lower = lower_case(name.text());
    const auto found = defined_.find(lower == "vacuum" || lower == "pec" ? lower : name.text());
    if (found == defined_.end()) {
      std::vector<std::string> names;
      for (const auto& [known, material] : defined_) names.push_back(known);
      name.fail(
          fmt::format("names no material: {}{}", in_quotes(name.text()), suggestion(name.text(), names)));
    }
    const std::optional<Material>& material = found->second;
    if (!material) throw AlreadyReported();
    if (used_.size() > std::numeric_limits<Label>::max())
      name.fail("is one material too many; the most is 65536");
    const auto [label, is_new] = labels_.emplace(found->first, used_.size());
    if (is_new) used_.push_back(*material);
    return label->second;
  }

  [[nodiscard]] const std::vector<Material>& used() const { return used_; }

 private:
  std::map<std::string, std::optional<Material>> defined_{{"vacuum", Material{}},
                                                          {"pec", Material{.is_perfect_conductor = true}}};
  std::map<std::string, Label> labels_;
  std::vector<Material> used_;
};

}  // namespace

double Media::top_speed() const {
  double epsilon = HUGE_VAL;
  double mu = HUGE_VAL;
  for (const Material& material : materials) {
    if (!material.is_perfect_conductor) epsilon = std::min(epsilon, material.epsilon);
    // H just inside a conductor still follows the E outside it.
    mu = std::min(mu, material.mu);
  }
  return 1 / std::sqrt((std::isfinite(epsilon) ? epsilon : 1) * mu);
}

schema::Keys media_keys() {
  using namespace schema;
  const Type material = record(
      {optional("epsilon", formula_of_position(positive), "the relative permittivity; default 1"),
       optional("index", number({}, positive), "the refractive index, in place of epsilon"),
       with_default("mu", number({}, positive), "1", "the relative permeability"),
       with_default("conductivity", number(dimension::conductivity, not_negative), "0",
                    "in S/m with SI units"),
       planned("drude"), planned("lorentz"), planned("debye"), planned("extinction"), planned("frequency"),
       planned("wavelength"), planned("table"), planned("band"), planned("library")});
  return {optional("materials", named(material), "materials by name; vacuum and pec are built in"),
          with_default("background", text(), "vacuum", "the material where no shape is"),
          optional("geometry", shape_list({required("material", text(), "the name of its material")}),
                   "shapes, later ones over earlier"),
          with_default("smoothing", boolean(), "true", "not built yet: shapes are staircased either way")};
}

Media read_media(const Value& root, const Mesh& mesh, Diagnostics& diagnostics) {
  Palette palette(root["materials"], diagnostics);
  const std::optional<Label> background =
      diagnostics.try_reading([&] { return palette.label_of(root["background"]); });
  Scene scene(mesh, background.value_or(0));
  bool complete = background.has_value();
  for (const Value& shape : root["geometry"].items()) {
    const std::optional<Label> label =
        diagnostics.try_reading([&] { return palette.label_of(shape["material"]); });
    diagnostics.attempt([&] { scene.add(shape, label.value_or(0), diagnostics); });
    complete = complete && label;
  }
  // Without all materials, the limit of the time step is not known.
  if (!complete) throw AlreadyReported();
  if (root["smoothing"].flag() && !scene.is_empty()) {
    diagnostics.note("subpixel smoothing is not built yet in this version; shapes are staircased");
  }
  return {palette.used(), scene};
}

}  // namespace stencilsim::fdtd
