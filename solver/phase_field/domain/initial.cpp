#include "solver/phase_field/domain/initial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/core/parallel.hpp"
#include "kernels/core/philox.hpp"
#include "solver/geometry/shapes/pixel_mean.hpp"

namespace stencilsim::phase_field {
namespace {

/// Every whole number up to here is a float64.
constexpr double max_seed = 9007199254740991;
constexpr double draws_per_half = 1U << 31;

std::shared_ptr<const Image> read_image(const Value& keys, const Mesh& mesh) {
  if (!keys["file"]) {
    if (!keys["value"]) keys.fail("needs a value or a file");
    for (const char* key : {"dataset", "min", "max", "range"}) {
      if (keys[key]) keys[key].fail("needs a file beside it");
    }
    return nullptr;
  }
  auto image = std::make_shared<const Image>(keys, mesh);
  const bool is_png = image->pixels().white.has_value();
  if (is_png && !keys["range"])
    keys["file"].fail("is a PNG, which needs 'range: [AT_BLACK, AT_WHITE]' beside it");
  if (!is_png && keys["range"]) keys["range"].fail("is for a PNG; an array holds the field's own values");
  return image;
}

Formula of_position(const Value& value, const Mesh& mesh, const Initial::Resolve& resolve) {
  Formula formula = resolve(value);
  if (formula.uses(2)) mesh.require_3d(value, "has z, which needs a 3D grid");
  return formula;
}

[[noreturn]] void fail_at(const Value& source, std::string_view problem, const Mesh& mesh, int x, int y) {
  source.fail(fmt::format("{} at {}", problem, mesh.describe_place(x, y)));
}

}  // namespace

schema::Type initial_type(const schema::Type& formula, const std::string& field) {
  using namespace schema;
  const Keys parts =
      Keys{optional("value", formula,
                    fmt::format("The value of {}, as a number or a formula of position.", field))} +
      image_keys(Key::Presence::optional, Rank::plane_or_volume) +
      Keys{optional("range", pair(number()), "The values [AT_BLACK, AT_WHITE] of a PNG."),
           optional("shapes",
                    solid_list({required("value", formula,
                                         fmt::format("The value of {} inside the shape.", field))}),
                    "Shapes that are painted over the value or the file."),
           with_default("noise", number({}, not_negative), "0",
                        "Adds uniform noise of plus or minus this, with a mean of 0.")};
  return record(parts, {"value"});
}

schema::Key seed_key() {
  return schema::with_default("seed", schema::integer(-max_seed, max_seed), "0",
                              "The seed of all random numbers.");
}

Initial::Initial(const Value& initial, std::uint64_t random_key, const Mesh& mesh, const Resolve& resolve,
                 Diagnostics& diagnostics)
    : keys(initial),
      image(read_image(keys, mesh)),
      shapes(mesh, 0),
      sources{keys["value"]},
      formulas{keys["value"] ? of_position(keys["value"], mesh, resolve) : Formula()},
      noise(keys["noise"].number()),
      key(random_key) {
  if (image && keys["value"] && !keys["min"] && !keys["max"] &&
      std::ranges::none_of(image->pixels().values, [](double value) { return std::isnan(value); })) {
    keys["value"].warn(diagnostics, "has no effect, since the file covers the grid");
  }
  const auto label_of = [&](const Value& shape) {
    const Value& value = shape["value"];
    Formula formula = of_position(value, mesh, resolve);
    // Labels are few, and copies often differ in their outlines alone.
    if (formulas.size() == 1 || !formula.is_same_as(formulas.back())) {
      if (formulas.size() > std::numeric_limits<Label>::max())
        value.fail("is one value too many; use a formula of position, or a file");
      formulas.push_back(std::move(formula));
      sources.push_back(value);
    }
    return static_cast<Label>(sources.size() - 1);
  };
  for (const Value& shape : keys["shapes"].items()) {
    diagnostics.attempt([&] { shapes.add(shape, label_of, diagnostics); });
  }
}

bool Initial::is_resampled(const Mesh& mesh) const {
  if (!image) return false;
  const auto [width, height] = image->pixels().extent;
  return keys["min"] || keys["max"] || mesh.x().cells % width != 0 || mesh.y().cells % height != 0;
}

InitialField::InitialField(const Initial& initial, const Mesh& mesh, const Walls& walls, const Device& device)
    : initial_(initial),
      mesh_(mesh),
      walls_(walls),
      labels_(initial.shapes.is_empty() ? std::nullopt
                                        : std::optional(initial.shapes.paint(device.options().threads))),
      mean_draw_(initial.noise > 0 ? mean_draw(device) : 0),
      summary_(summarise(device)) {}

double InitialField::operator()(int x, int y) const { return at(x, y, {}); }

double InitialField::without_noise(int x, int y) const { return without_noise(x, y, {}); }

pictures::Plane InitialField::plane(const std::string& name, const Window& window) const {
  pictures::Plane found{{"initial " + name, "1"}, {}};
  for (int j = 0; j < window.points.height; ++j) {
    for (int i = 0; i < window.points.width; ++i) {
      const int x = window.column(i);
      const int y = window.row(j);
      found.values.push_back(walls_.contains(x, y) ? (*this)(x, y) : NAN);
    }
  }
  return found;
}

InitialField::FormulaRow InitialField::evaluate_row(int y) const {
  if (initial_.image || initial_.formulas[0].is_constant()) return {};
  std::vector<double> values(mesh_.x().cells);
  for (int x = 0; x < mesh_.x().cells; ++x) values[x] = mesh_.x().position(x + 0.5);
  const Point3 place = mesh_.centre(0, y);
  initial_.formulas[0].evaluate_row(place[1], values, place[2]);
  return {y, std::move(values)};
}

double InitialField::at(int x, int y, const FormulaRow& formula) const {
  if (walls_.capacity(x, y) == 0) return summary_.mean;
  const auto [i, j] = walls_.anchor(x, y);
  return without_noise(i, j, formula) + noise_at(i, j);
}

double InitialField::without_noise(int x, int y, const FormulaRow& formula) const {
  if (const Label label = labels_ ? (*labels_)(x, y) : 0; label != 0) return from_formula(label, x, y);
  if (formula.y == y && std::isfinite(formula.values[x])) return formula.values[x];
  return initial_.image ? from_image(x, y) : from_formula(0, x, y);
}

/// The mean over the cell, so that the composition does not depend on the grid.
double InitialField::from_image(int x, int y) const {
  const auto side = [&](int a) {
    const int i = mesh_.index(a, x, y);
    return Interval{mesh_.axis(a).position(i), mesh_.axis(a).position(i + 1)};
  };
  auto [value, cover] = mean_of_pixels(*initial_.image, {side(0), side(1), side(2)});
  if (levels_)
    value = std::lerp(levels_.pair()[0], levels_.pair()[1], value / *initial_.image->pixels().white);
  if (cover == 0 && value_) return from_formula(0, x, y);
  if (!std::isfinite(value))
    fail_at(initial_.keys, "needs a value beside its file, which has no finite one", mesh_, x, y);
  return cover < 1 && value_ ? std::lerp(from_formula(0, x, y), value, cover) : value;
}

double InitialField::from_formula(Label label, int x, int y) const {
  const double value = std::apply(initial_.formulas[label], mesh_.centre(x, y));
  if (!std::isfinite(value)) fail_at(initial_.sources[label], "is not finite", mesh_, x, y);
  return value;
}

/// Number 0 of the cell's random stream.
std::uint32_t InitialField::draw(int x, int y) const {
  return philox(initial_.key, std::uint64_t{1} * y * mesh_.x().cells + x, 0).word[0];
}

double InitialField::noise_at(int x, int y) const {
  return initial_.noise > 0 ? initial_.noise * (draw(x, y) - mean_draw_) / draws_per_half : 0;
}

template <class Total, class AdderFor>
std::vector<Total> InitialField::sum_rows(const Device& device, const AdderFor& adder_for) const {
  const Extent extent = mesh_.extent();
  const Rows own = Rows{0, extent.height}.part(device.team().rank(), device.team().size());
  std::vector<Total> rows(own.count);
  parallel_rows(device.options().threads, own.count, extent.width, [&](int row) {
    const auto add = adder_for(own.first + row);
    for (int x = 0; x < extent.width; ++x) {
      const double capacity = walls_.capacity(x, own.first + row);
      if (capacity == 0) continue;
      const auto [i, j] = walls_.anchor(x, own.first + row);
      add(rows[row], i, j, capacity);
    }
  });
  return device.team().joined<Total>(rows);
}

double InitialField::mean_draw(const Device& device) const {
  using CellsAndSum = std::array<double, 2>;
  const std::vector rows = sum_rows<CellsAndSum>(device, [&](int /*y*/) {
    return [&](CellsAndSum& row, int x, int y, double capacity) {
      row = {row[0] + capacity, row[1] + capacity * draw(x, y)};
    };
  });
  CellsAndSum total{};
  for (const auto [cells, sum] : rows) total = {total[0] + cells, total[1] + sum};
  return device.team().from_leader(total[0] > 0 ? total[1] / total[0] : 0);
}

InitialField::Summary InitialField::summarise(const Device& device) const {
  const auto add = [](Summary& total, const Summary& part) {
    total.cells += part.cells;
    total.mean += part.mean;
    total.range += part.range;
    total.range_without_noise += part.range_without_noise;
  };
  const std::vector rows = sum_rows<Summary>(device, [&](int own_y) {
    return [&, formula = evaluate_row(own_y)](Summary& row, int x, int y, double capacity) {
      const double smooth = without_noise(x, y, formula);
      const double value = smooth + noise_at(x, y);
      add(row, {capacity, capacity * value, Range::of(value), Range::of(smooth)});
    };
  });
  Summary total;
  for (const Summary& row : rows) add(total, row);
  if (total.cells > 0) total.mean = std::clamp(total.mean / total.cells, total.range.low, total.range.high);
  total = device.team().from_leader(total);
  if (total.cells == 0) walls_.refuse_as_empty();
  return total;
}

}  // namespace stencilsim::phase_field
