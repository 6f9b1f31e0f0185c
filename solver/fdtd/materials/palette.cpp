#include "solver/fdtd/materials/palette.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

bool is_built_in(const std::string& name) {
  return lower_case(name) == "vacuum" || lower_case(name) == "pec";
}

/// Parses a key of an image's `materials` as a pixel's value.
double pixel_value(const Value& entry) {
  const std::string& text = entry.key();
  double value = 0;
  if (const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
      status != std::errc{} || end != text.data() + text.size()) {
    entry.fail("must have a pixel's value as its key, such as 255");
  }
  return value;
}

/// A float32 array rounds 2.1 differently from the case file, so both roundings match.
bool matches(double pixel, double listed) { return pixel == listed || pixel == static_cast<float>(listed); }

/// Returns the function from a pixel's value to a permittivity.
std::function<double(double)> read_grey_scale(const Value& epsilon, const Pixels& pixels) {
  if (epsilon.kind() == Value::Kind::scalar) {
    if (pixels.white) epsilon.fail("must be [AT_BLACK, AT_WHITE] for a PNG");
    return [](double value) { return value; };
  }
  if (!pixels.white) epsilon.fail("must be 'values' for an array; [AT_BLACK, AT_WHITE] is for a PNG");
  return [ends = epsilon.pair(), white = *pixels.white](double grey) {
    return std::lerp(ends[0], ends[1], grey / white);
  };
}

}  // namespace

schema::Type geometry_type() {
  using namespace schema;
  return shape_list(
      {required("material", text(), "The name of the shape's material.")},
      Keys{
          optional("materials", named(text()), "The material for each value of a pixel."),
          optional("epsilon", either({choice({"values"}), pair(number({}, positive))}),
                   "Reads the image as permittivities: values for an array, [AT_BLACK, AT_WHITE] for a PNG."),
          optional(
              "material", text(),
              "Reads the image as a mask: its light pixels, or entries other than 0, get this material.")});
}

schema::Keys media_keys() {
  using namespace schema;
  return {
      optional("materials", named(material_type()), "The materials, by name; vacuum and pec are built in."),
      with_default("background", text(), "vacuum", "The material where no shape is."),
      optional("geometry", geometry_type(), "The shapes; later ones cover earlier ones."),
      with_default("smoothing", boolean(), "true",
                   "Whether materials are averaged over each cell at an interface (subpixel smoothing).")};
}

Palette::Palette(const Value& root, const Vacuum& vacuum, Diagnostics& diagnostics)
    : defined_{{"vacuum", Material{"vacuum"}},
               {"pec", Material{.name = "pec", .is_perfect_conductor = true}}},
      layout_unit_(vacuum.is_si() ? LayoutUnit::metre : LayoutUnit::user_unit) {
  for (const Value& entry : root["materials"].items()) {
    if (is_built_in(entry.key())) {
      diagnostics.error({entry.location(), fmt::format("the material {} is built in; choose another name",
                                                       in_quotes(entry.key()))});
    } else {
      defined_[entry.key()] = diagnostics.try_reading(
          [&] { return read_material(entry, vacuum, root["polarization"].is("tm"), diagnostics); });
    }
  }
  has_background_ = diagnostics.attempt([&] { label_of(root["background"]); });
}

Scene Palette::read_scene(const Value& geometry, const Mesh& mesh, Diagnostics& diagnostics) {
  Scene scene(mesh, 0);
  bool complete = has_background_;
  for (const Value& item : geometry.items()) {
    complete &= diagnostics.attempt([&] {
      if (item["shape"].is("image")) {
        const Value* how = item.one_of({"materials", "epsilon", "material"});
        if (how == nullptr) item.fail("needs materials: {VALUE: NAME}, or epsilon");
        if (how->key() != "material") return add_image(item, scene, diagnostics);
      }
      const std::optional<Label> label = diagnostics.try_reading([&] { return label_of(item["material"]); });
      if (item["shape"].is("gds")) {
        const auto draw = [&](const Value& keys) -> Scene::Drawing {
          return {read_gds(keys, layout_unit_, diagnostics), label.value_or(0)};
        };
        scene.add(item, draw, diagnostics);
      } else {
        scene.add(item, label.value_or(0), diagnostics);
      }
      if (!label) throw AlreadyReported();
    });
  }
  if (!complete) throw AlreadyReported();
  return scene;
}

Label Palette::label_of(const Value& name) {
  const auto found = defined_.find(is_built_in(name.text()) ? lower_case(name.text()) : name.text());
  if (found == defined_.end()) {
    std::vector<std::string> names;
    for (const auto& [known, material] : defined_) names.push_back(known);
    name.fail(fmt::format("names no material: {}{}", in_quotes(name.text()), suggestion(name.text(), names)));
  }
  if (!found->second) throw AlreadyReported();
  if (!labels_.contains(found->first)) labels_[found->first] = add(*found->second, name);
  return labels_[found->first];
}

Label Palette::add(const Material& material, const Value& cause) {
  if (used_.size() == max_labels)
    cause.fail(fmt::format("makes one material too many; the most is {}", max_labels));
  used_.push_back(material);
  return static_cast<Label>(used_.size() - 1);
}

Scene::Drawing Palette::draw_map(const Value& keys, const std::shared_ptr<const Image>& image) {
  const auto to_epsilon = read_grey_scale(keys["epsilon"], image->pixels());
  const auto label_for_copy = [this, &keys, image, to_epsilon](Point shift) {
    const auto epsilon_at = [=, box = image->bounds()](Point at) {
      const auto inside = [&](int a) {
        return std::clamp(at[a] - shift[a], std::lerp(box[a].low, box[a].high, 1e-5),
                          std::lerp(box[a].high, box[a].low, 1e-5));
      };
      return to_epsilon(image->at({inside(0), inside(1)}).value_or(NAN));
    };
    const Gradation map{Gradation::Of::epsilon, keys["file"].location(), epsilon_at};
    return add({.name = keys.path(), .graded = {{map}}}, keys["epsilon"]);
  };
  return {pixels_where(image, [](double /*value*/) { return true; }), label_for_copy};
}

void Palette::add_image(const Value& item, Scene& scene, Diagnostics& diagnostics) {
  const auto image = std::make_shared<const Image>(item, scene.mesh());
  const auto image_of = [&](const Value& keys) {
    return &keys == &item ? image : std::make_shared<const Image>(keys, scene.mesh());
  };
  if (item["epsilon"])
    return scene.add(item, [&](const Value& keys) { return draw_map(keys, image_of(keys)); }, diagnostics);
  std::vector<double> listed;
  for (const Value& entry : item["materials"].items()) {
    const double value = listed.emplace_back(pixel_value(entry));
    const auto draw = [&](const Value& keys) -> Scene::Drawing {
      return {pixels_where(image_of(keys), [value](double pixel) { return matches(pixel, value); }),
              label_of(entry)};
    };
    scene.add(item, draw, diagnostics);
  }
  const std::vector<double>& pixels = image->pixels().values;
  const auto is_listed = [&](double pixel) {
    return std::ranges::any_of(listed, [&](double value) { return matches(pixel, value); });
  };
  if (const auto other = std::ranges::find_if_not(pixels, is_listed); other != pixels.end()) {
    item["materials"].warn(
        diagnostics,
        fmt::format("does not list the value {} of some pixels; they show what lies beneath", *other));
  }
}

}  // namespace stencilsim::fdtd
