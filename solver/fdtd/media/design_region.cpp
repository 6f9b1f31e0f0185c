#include "solver/fdtd/media/design_region.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/core/philox.hpp"
#include "solver/case/text/words.hpp"
#include "solver/design/initial_density.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr int most_pixels_along_an_axis = 1 << 16;
constexpr double most_pixels = 1 << 24;
/// The work of the filter and of the test for narrow features goes as the square of this.
constexpr double most_pixels_in_a_feature = 64;

std::array<Interval, 2> read_design_box(const Value& keys, const YeeGrid& grid) {
  std::array<Interval, 2> box{};
  for (const int a : {0, 1}) {
    const auto in_cells = [&](const Value& corner) {
      const double at = grid.mesh.axes[a].in_cells(grid.mesh.point_within(corner)[a]);
      if (grid.lines[a].depth(at) * grid.lines[a].thickness > cell_tolerance)
        corner.fail("lies in the absorber (pml), which a design may not reach into");
      return at;
    };
    box[a] = {in_cells(keys["min"]), in_cells(keys["max"])};
    if (box[a].low >= box[a].high) keys["max"].fail("must lie above and to the right of min");
  }
  return box;
}

Label read_design_material(const Value& name, Palette& palette) {
  const Label label = palette.label_of(name);
  const Material& material = palette.used()[label];
  if (!material.poles.empty()) {
    name.fail(fmt::format("is {}, which has poles. A design needs materials without: give the index at its "
                          "wavelength as a number",
                          in_quotes(material.name)));
  }
  if (material.is_perfect_conductor || material.is_crystal() || material.graded) {
    name.fail(fmt::format("is {}, but a design needs uniform, isotropic materials other than pec",
                          in_quotes(material.name)));
  }
  return label;
}

design::PixelGrid read_pixel_grid(const Value& keys, const std::array<Interval, 2>& box, const Mesh& mesh) {
  design::PixelGrid pixels;
  for (const int a : {0, 1}) {
    const Axis& axis = mesh.axes[a];
    const double cells = box[a].high - box[a].low;
    const auto count =
        static_cast<int>(keys["cells"] ? keys["cells"].pair()[a] : std::max(1.0, std::round(cells)));
    pixels.mesh.axes[a] = {count, axis.spacing * cells / count, axis.position(box[a].low),
                           axis.periodic && cells == axis.cells};
  }
  const auto& [x, y] = pixels.mesh.axes;
  if (static_cast<double>(pixels.mesh.extent().cells()) > most_pixels)
    keys.fail(fmt::format("has more than {} pixels; give it fewer cells", most_pixels));
  const Value& symmetry = keys["symmetry"];
  for (const Value& mirror :
       symmetry.kind() == Value::Kind::scalar ? std::span(&symmetry, 1) : symmetry.items())
    (mirror.is("x") ? pixels.mirrors.x : mirror.is("y") ? pixels.mirrors.y : pixels.mirrors.diagonal) = true;
  if (pixels.mirrors.diagonal && (x.cells != y.cells || std::abs(x.spacing / y.spacing - 1) > cell_tolerance))
    symmetry.fail("has diagonal, which needs a square region with equally many cells along x and y");
  if (!keys["feature"]) return pixels;
  pixels.feature = keys["feature"].number();
  if (pixels.feature > std::max(x.length(), y.length())) keys["feature"].fail("is larger than the region");
  if (pixels.feature > (most_pixels_in_a_feature + cell_tolerance) * std::min(x.spacing, y.spacing))
    keys["feature"].fail(
        fmt::format("spans more than {} pixels; give the design fewer cells", most_pixels_in_a_feature));
  return pixels;
}

/// The pixels under a point, at a position in cells. Without smoothing, a point sees only where it lies.
std::vector<Weighted> shares_at(double at, const Axis& axis, Interval region, int pixels, bool smooths) {
  const double half = smooths ? 0.5 : cell_tolerance;
  Interval cell{at - half, at + half};
  if (!axis.periodic) cell = {std::max(cell.low, 0.0), std::min<double>(cell.high, axis.cells)};
  std::vector<Weighted> shares;
  for (const int shift : axis.periodic ? std::vector{0, axis.cells} : std::vector{0})
    std::ranges::copy(design::overlaps({cell.low + shift, cell.high + shift}, region, pixels),
                      std::back_inserter(shares));
  double total = 0;
  for (const Weighted& share : shares) total += share.weight;
  for (Weighted& share : shares) share.weight /= smooths ? cell.high - cell.low : total;
  return shares;
}

}  // namespace

schema::Keys design_region_keys() {
  using namespace schema;
  const Type mirror = choice({"x", "y", "diagonal"});
  return {required("min", point(), "The lower left corner of the region, which covers the geometry."),
          required("max", point(), "The upper right corner of the region."),
          required("materials", pair(text()), "The materials at the densities 0 and 1."),
          optional("cells", pair(integer(1, most_pixels_along_an_axis)),
                   "The pixels along x and y; by default, as many as the grid has cells there."),
          design::initial_density_key(),
          optional("feature", number(dimension::length, positive),
                   "The least width of solid and of void in an optimised design."),
          optional("symmetry", either({mirror, list(mirror)}),
                   "The mirrors of an optimised design, through the centre: x takes x to -x, and diagonal "
                   "swaps x and y.")};
}

DesignRegion::DesignRegion(const Value& keys, const YeeGrid& grid, Palette& palette, Scene& scene)
    : keys_(keys),
      grid_(grid),
      box_(read_design_box(keys, grid)),
      labels_{read_design_material(keys["materials"].part(0), palette),
              read_design_material(keys["materials"].part(1), palette)},
      pixels_(read_pixel_grid(keys, box_, grid.mesh)),
      initial_(design::read_initial_density(keys["initial"], pixels_)) {
  const Material& first = palette.used()[labels_[0]];
  const Material& second = palette.used()[labels_[1]];
  if (first.mu != second.mu) keys["materials"].fail("must have the same mu");
  if (first.epsilon == second.epsilon && first.conductivity == second.conductivity)
    keys["materials"].fail("are alike, so the density would change nothing");
  painted_density_ = second.epsilon < first.epsilon ? 1 : 0;
  scene.add_copy({rectangle(keys["min"].pair(), keys["max"].pair()), labels_[painted_density_]}, {}, keys);
}

void DesignRegion::settle_on(const MaterialMap& painted) {
  for (const int end : {0, 1}) {
    if (painted.is_metal(labels_[end]))
      keys_["materials"].part(end).fail(
          "conducts so well that waves hardly enter it, which a design cannot have");
  }
  painted_ = painted;
  std::array<Rows, 2> spans{};
  for (const int a : {0, 1}) {
    const Axis& axis = grid_.mesh.axes[a];
    // The first node of a periodic axis lies at its far end too.
    const int first = axis.periodic && box_[a].high > axis.cells - 0.5 ? 0 : static_cast<int>(box_[a].low);
    spans[a] = {first,
                std::min(static_cast<int>(std::ceil(box_[a].high)) + 1, grid_.lines[a].points()) - first};
    for (const Stagger stagger : {Stagger::node, Stagger::midpoint}) {
      for (int point = first; point < spans[a].end(); ++point) {
        shares_[a][static_cast<int>(stagger)].push_back(shares_at(point + offset_of(stagger), axis, box_[a],
                                                                  pixels_.mesh.axes[a].cells,
                                                                  painted.options().smoothing));
      }
    }
  }
  window_ = {spans[0].first, spans[1].first, 1, {spans[0].count, spans[1].count}};
}

bool DesignRegion::is_near(const std::array<Interval, 2>& box) const {
  return std::ranges::equal(box, box_, [](Interval other, Interval own) {
    return other.high > own.low - 1 && other.low < own.high + 1;
  });
}

bool DesignRegion::contains(Point position) const {
  return std::ranges::all_of(std::array{0, 1}, [&](int a) {
    const double at = grid_.mesh.axes[a].in_cells(position[a]);
    return at >= box_[a].low && at <= box_[a].high;
  });
}

Constants DesignRegion::contrast() const {
  const std::vector<Material>& materials = painted_.value().materials();
  return {materials[labels_[1]].epsilon - materials[labels_[0]].epsilon,
          materials[labels_[1]].conductivity - materials[labels_[0]].conductivity};
}

/// On the outline of a metal or of a strongly dispersive body, a point keeps the painted medium.
template <class Visit>
void DesignRegion::for_pixels(const Component& component, int i, int j, const Visit& visit) const {
  const int x = window_.x + i;
  const int y = window_.y + j;
  const Medium medium = painted_.value().at(component, x, y);
  if (medium.material->is_perfect_conductor || medium.open != 1 ||
      painted_.value().is_assigned(component, x, y))
    return;
  for (const auto [row, of_row] : shares_[1][static_cast<int>(component.lattice[1])][j]) {
    for (const auto [column, of_column] : shares_[0][static_cast<int>(component.lattice[0])][i])
      visit(row * pixels_.width() + column, of_row * of_column);
  }
}

MaterialMap DesignRegion::materials_at(const design::Density& density) const {
  const MaterialMap& painted = painted_.value();
  const Polarization& polarization = *painted.options().polarization;
  const Constants added = contrast();
  Overlay overlay{window_, {}};
  for (const Component& component : std::span(polarization.components).first(polarization.is_tm() ? 1 : 3)) {
    std::vector<Overlay::Change>& changes = overlay.changes.emplace_back();
    for (int j = 0; j < window_.points.height; ++j) {
      for (int i = 0; i < window_.points.width; ++i) {
        double change = 0;
        for_pixels(component, i, j,
                   [&](int pixel, double share) { change += share * (density[pixel] - painted_density_); });
        const Label label = painted.at(component, window_.x + i, window_.y + j).label;
        const bool is_other = label == labels_[painted_density_] && std::abs(change) > 0.5;
        changes.push_back({change * added.epsilon, change * added.conductivity,
                           is_other ? labels_[1 - painted_density_] : label});
      }
    }
  }
  return painted.overlaid(std::move(overlay));
}

MaterialMap DesignRegion::uneven_materials() const {
  design::Density noise;
  for (int pixel = 0; pixel < pixels_.size(); ++pixel) noise.push_back(uniform_noise(0, pixel, 0));
  return materials_at(noise);
}

void DesignRegion::add_to_pixels(const Component& component, std::span<const double> by_points,
                                 design::Density& by_pixels) const {
  for (int j = 0; j < window_.points.height; ++j) {
    for (int i = 0; i < window_.points.width; ++i) {
      const double slope = by_points[j * window_.points.width + i];
      for_pixels(component, i, j, [&](int pixel, double share) { by_pixels[pixel] += share * slope; });
    }
  }
}

}  // namespace stencilsim::fdtd
