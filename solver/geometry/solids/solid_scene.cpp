#include "solver/geometry/solids/solid_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/core/parallel.hpp"

namespace stencilsim {
namespace {

const std::vector<SolidKind>& solid_kinds() {
  static const std::vector<SolidKind> kinds{formula_solid_kind(), voxels_kind(), sphere_kind(), box_kind(),
                                            cylinder_kind()};
  return kinds;
}

const SolidKind* solid_kind(const std::string& name) {
  const auto found =
      std::ranges::find(solid_kinds(), name, [](const SolidKind& kind) { return kind.keys.name; });
  return found != solid_kinds().end() ? &*found : nullptr;
}

/// Whether a kind of item is allowed on a 2D grid too.
bool is_also_flat(const std::string& kind) {
  return kind == "formula" || kind == "image" || solid_kind(kind) == nullptr;
}

/// Gives the advice to each pair of numbers within a type.
void advise_pairs(schema::Type& type, const std::string& advice) {
  using Form = schema::Type::Form;
  if (type.form == Form::list && type.parts.front().form == Form::number) type.advice_in_3d = advice;
  for (schema::Type& part : type.parts) advise_pairs(part, advice);
  for (schema::Key& key : type.keys) advise_pairs(key.type, advice);
}

std::string advice_for_flat(const std::string& kind) {
  const char* const solids = kind == "circle"      ? "'sphere' or 'cylinder'"
                             : kind == "rectangle" ? "'box'"
                                                   : "'formula'";
  return fmt::format("'{}' is a 2D shape. On a 3D grid, use {}, or give the heights as 'z: [LOW, HIGH]'",
                     kind, solids);
}

std::shared_ptr<const Solid> read_solid(const Value& keys, const Mesh& mesh, Diagnostics& diagnostics) {
  const SolidKind* const kind = solid_kind(keys["shape"].text());
  return kind != nullptr ? kind->read(keys, mesh) : prism(read_shape(keys, mesh.plane(), diagnostics));
}

}  // namespace

schema::Type solid_list(const schema::Keys& own) {
  using namespace schema;
  const Key heights =
      optional("z", pair(number(dimension::length, {.may_be_infinite = true})),
               "The heights [LOW, HIGH] through which a 2D shape runs on a 3D grid. The default is all.");
  Keys variants = shape_variants();
  for (Key& kind : variants) {
    if (const SolidKind* const deeper = solid_kind(kind.name)) {
      kind = deeper->keys;
    } else {
      advise_pairs(kind.type, advice_for_flat(kind.name));
    }
    kind.type.keys.push_back(heights);
  }
  for (const SolidKind& kind : solid_kinds()) {
    if (!is_also_flat(kind.keys.name)) variants.push_back(kind.keys);
  }
  for (Key& kind : variants) {
    kind.type.keys = kind.type.keys + own + Keys{repeat_key(3)};
    kind.type.repeated_by = "repeat";
  }
  return list(tagged("shape", variants));
}

void SolidScene::add(const Value& item, const LabelOf& label_of, Diagnostics& diagnostics) {
  if (const Value& kind = item["shape"]; !is_also_flat(kind.text()))
    mesh_.require_3d(kind, fmt::format("'{}', unlike '{}', needs a 3D grid", kind.text(),
                                       kind.is("box") ? "rectangle" : "circle"));
  if (const Value* const heights = item.find("z")) mesh_.require_3d(*heights);
  if (!mesh_.z) {
    const auto draw = [&](const Value& keys) {
      return Scene::Drawing(read_shape(keys, mesh_, diagnostics), label_of(keys));
    };
    return flat_.add(item, draw, diagnostics);
  }

  const Repeat repeat = read_copies(item, mesh_, copies_.size());
  shape_keys_.push_back(item["shape"]);
  std::shared_ptr<const Solid> solid;
  Label label = 0;
  bool meets_grid = false;
  for (int copy = 0; copy < repeat.copies(); ++copy) {
    const Value& keys = item.members().empty() ? item : item.members()[copy];
    if (copy == 0 || &keys != &item) {
      solid = read_solid(keys, mesh_, diagnostics);
      label = label_of(keys);
    }
    meets_grid |= add_copy({solid, repeat.shift(copy), solid->bounds(), label, shape_keys_.size() - 1}, keys);
  }
  if (!meets_grid) item.warn(diagnostics, "lies wholly outside the grid");
}

bool SolidScene::add_copy(Copy copy, const Value& keys) {
  if (const Value* const heights = keys.find("z")) {
    const auto [low, high] = heights->pair();
    if (low > high || low == HUGE_VAL || high == -HUGE_VAL)
      heights->fail("must be [LOW, HIGH], with the lower one first");
    copy.bounds[2] = {std::max(copy.bounds[2].low, low), std::min(copy.bounds[2].high, high)};
  }
  bool meets_grid = true;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = mesh_.axis(a);
    const auto [low, high] = copy.bounds[a];
    if (!axis.periodic || !copy.solid->wraps()) {
      meets_grid &=
          axis.in_cells(high + copy.shift[a]) >= 0 && axis.in_cells(low + copy.shift[a]) <= axis.cells;
    } else if (high - low > max_periods * axis.length() && !copy.solid->is_uniform_along(a)) {
      keys.fail(fmt::format("wraps around the periodic {} more than {} times; make it shorter", axis_names[a],
                            max_periods));
    }
  }
  copies_.push_back(std::move(copy));
  return meets_grid;
}

template <class Visit>
void SolidScene::for_images(const Copy& copy, int a, double position, const Visit& visit) const {
  const Axis& axis = mesh_.axis(a);
  const double slack = cell_tolerance * axis.spacing;
  const Interval bounds{copy.bounds[a].low - slack, copy.bounds[a].high + slack};
  position -= copy.shift[a];
  Interval periods{std::ceil((bounds.low - position) / axis.length()),
                   std::floor((bounds.high - position) / axis.length())};
  if (!axis.periodic || !copy.solid->wraps())
    periods = {std::max(periods.low, 0.0), std::min(periods.high, 0.0)};
  if (periods.high - periods.low > max_periods + 1)
    periods.low = periods.high = std::clamp(0.0, periods.low, periods.high);
  for (int i = 0; i <= periods.high - periods.low; ++i) visit(position + (periods.low + i) * axis.length());
}

Scene SolidScene::section(double height) const {
  Scene plane = flat_;
  // The copies of a lattice's layer share their section.
  std::map<std::pair<const Solid*, double>, std::shared_ptr<const Shape>> made;
  for (const Copy& copy : copies_) {
    for_images(copy, 2, mesh_.axis(2).position(height), [&](double z) {
      const auto [shape, is_new] = made.try_emplace({copy.solid.get(), z});
      if (is_new) shape->second = copy.solid->section(z);
      if (shape->second)
        plane.add_copy({shape->second, copy.label}, {copy.shift[0], copy.shift[1]}, shape_keys_[copy.item]);
    });
  }
  return plane;
}

std::vector<double> SolidScene::ledges() const {
  const Axis& axis = mesh_.axis(2);
  std::vector<double> all;
  for (const Copy& copy : copies_) {
    std::vector<double> heights;
    // A round solid's section grows from nothing.
    if (copy.solid->section(copy.bounds[2].low) != nullptr)
      heights = {copy.bounds[2].low, copy.bounds[2].high};
    copy.solid->add_ledges(heights);
    for (const double z : heights) {
      const double cells = axis.in_cells(z + copy.shift[2]);
      if (std::isfinite(z))
        all.push_back(axis.periodic ? cells - std::floor(cells / axis.cells) * axis.cells : cells);
    }
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

std::vector<std::vector<LabelRun>> SolidScene::upright_runs(int y) const {
  const Axis& x = mesh_.x();
  const Axis& z = mesh_.axis(2);
  std::vector<std::vector<LinePiece>> pieces(x.cells);
  std::vector<Interval> stretches;
  for (std::size_t rank = 0; rank < copies_.size(); ++rank) {
    const Copy& copy = copies_[rank];
    const auto add = [&](std::vector<LinePiece>& line, Interval stretch) {
      const auto in_cells = [&](double height) {
        return (std::clamp(height, copy.bounds[2].low, copy.bounds[2].high) + copy.shift[2] - z.origin) /
               z.spacing;
      };
      add_piece({{in_cells(stretch.low), in_cells(stretch.high)}, rank, copy.label}, z, copy.solid->wraps(),
                line);
    };
    if (copy.bounds[2].low > copy.bounds[2].high) continue;
    for_images(copy, 1, mesh_.y().position(y + 0.5), [&](double own_y) {
      const Solid::UprightLines cut = copy.solid->upright_lines(own_y);
      for (int column = 0; column < x.cells; ++column) {
        stretches.clear();
        for_images(copy, 0, x.position(column + 0.5), [&](double own_x) { cut(own_x, stretches); });
        for (const Interval stretch : stretches) add(pieces[column], stretch);
      }
    });
  }
  std::vector<std::vector<LabelRun>> runs;
  for (std::vector<LinePiece>& line : pieces)
    runs.push_back(visible_runs(line, flat_.background(), {z.periodic ? -0.5 : 0, 1.0 * z.cells}));
  return runs;
}

LabelGrid SolidScene::paint(int threads) const {
  const Extent plane = mesh_.plane().extent();
  if (!mesh_.z) return flat_.paint(plane, {0.5, 0.5}, threads);
  LabelGrid labels(mesh_.extent().height);
  parallel_for(threads, mesh_.z->cells, [&](int z) {
    labels.set_rows(z * plane.height, section(z + 0.5).paint(plane, {0.5, 0.5}, 1));
  });
  return labels;
}

}  // namespace stencilsim
