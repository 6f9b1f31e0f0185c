#include "solver/geometry/shapes/image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

namespace stencilsim {
namespace {

class ChosenPixels final : public Shape {
 public:
  ChosenPixels(std::shared_ptr<const Image> image, std::function<bool(double)> test, int plane)
      : image_(std::move(image)), test_(std::move(test)), plane_(plane) {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return image_->bounds(); }
  [[nodiscard]] bool wraps() const override { return false; }

  void cut(double y, double /*slack*/, std::vector<Interval>& stretches) const override {
    std::vector<Image::Run> runs;
    image_->cut(y, runs, plane_);
    bool was_chosen = false;
    for (const auto& [x, value] : runs) {
      const bool chosen = test_(value);
      if (chosen && !was_chosen) stretches.push_back(x);
      if (chosen) stretches.back().high = x.high;
      was_chosen = chosen;
    }
  }

  void add_corner_heights(Interval /*range*/, std::vector<double>& heights) const override {
    for (int row = 1; row < image_->pixels_along(1); ++row) heights.push_back(image_->edge_along(1, row));
  }

 private:
  std::shared_ptr<const Image> image_;
  std::function<bool(double)> test_;
  int plane_;
};

std::unique_ptr<Shape> read_mask(const Value& shape, const Mesh& mesh) {
  const auto image = std::make_shared<const Image>(shape, mesh);
  return pixels_where(image, [image](double value) { return image->is_light(value); });
}

}  // namespace

Pixels read_pixels(const Value& keys, Rank rank) {
  const Value& file = keys["file"];
  try {
    if (const std::string* const held = file.held_bytes()) {
      if (keys["dataset"]) keys["dataset"].fail("cannot stand beside an array");
      std::istringstream stream(*held);
      return read_npy(stream, static_cast<double>(held->size()), rank);
    }
    return read_array_file(file.text(), keys["dataset"] ? keys["dataset"].text() : "", rank);
  } catch (const ArrayFileError& error) {
    file.fail(fmt::format("cannot use {}: {}", file.text(), error.what()));
  }
}

schema::Keys image_keys(schema::Key::Presence of_file, Rank rank) {
  using namespace schema;
  const Type corner = rank == Rank::plane ? point() : point_in_space();
  return {{.name = "file",
           .type = file(),
           .presence = of_file,
           .help = fmt::format("A file with {}, in HDF5, netCDF-4, MATLAB 7.3, .npy, .npz, CSV or PNG.",
                               rank == Rank::plane ? "a 2D array" : "an array indexed [y, x] or [z, y, x]")},
          optional("dataset", text(),
                   "The name of the array, in a file that holds several. The default is the only one."),
          optional("min", corner,
                   "The lowest corner of the box that the array covers. The default is the grid's."),
          optional("max", corner,
                   "The highest corner of the box that the array covers. The default is the grid's.")};
}

Image::Image(const Value& keys, const Mesh& mesh)
    : pixels_(read_pixels(keys, mesh.z ? Rank::plane_or_volume : Rank::plane)) {
  const std::array counts{pixels_.extent.width, pixels_.extent.height / pixels_.planes, pixels_.planes};
  for (const Value* corner : {&keys["min"], &keys["max"]}) {
    if (pixels_.planes > 1 || corner->items().size() == 3) mesh.check_axes(*corner);
  }
  const int last = pixels_.planes > 1 ? 2 : 1;
  const auto is_mirrored = [&](int a) { return counts[a] == mesh.axis(last - a).cells; };
  if (!pixels_.white && !keys["min"] && !keys["max"] && counts[0] != counts[last] && is_mirrored(0) &&
      is_mirrored(1) && is_mirrored(last)) {
    keys["file"].fail(
        fmt::format("seems to be indexed [{}], but has to be [{}]. Transpose it; or, to have it "
                    "stretched over the grid as it is, give min or max",
                    last == 2 ? "x, y, z" : "x, y", last == 2 ? "z, y, x" : "y, x"));
  }
  for (int a = 0; a < 3; ++a) {
    const Axis& grid = mesh.axis(a);
    const auto end = [&](const Value& corner, double otherwise) {
      return a < std::ssize(corner.items()) ? corner.part(a).number() : otherwise;
    };
    const double low = end(keys["min"], grid.origin);
    const double high = end(keys["max"], grid.position(grid.cells));
    if (!(high > low))
      keys["max"].fail(a < 2 ? "must lie above and to the right of min" : "must lie beyond min along z");
    axes_[a] = {.cells = counts[a], .spacing = (high - low) / counts[a], .origin = low};
  }
}

std::array<Interval, 2> Image::bounds() const { return {window_along(0), window_along(1)}; }

std::optional<double> Image::at(Point point) const {
  const std::optional<int> column = index_along(0, point[0]);
  const std::optional<int> row = index_along(1, point[1]);
  return column && row ? std::optional(pixels_(*column, *row)) : std::nullopt;
}

void Image::cut(double y, std::vector<Run>& runs, int plane) const {
  std::optional<int> row = index_along(1, y);
  if (!row) return;
  *row += plane * pixels_along(1);
  for (int first = 0, end = 0; first < pixels_.extent.width; first = end) {
    const double value = pixels_(first, *row);
    for (end = first + 1; end < pixels_.extent.width && pixels_(end, *row) == value;) ++end;
    runs.push_back({{edge_along(0, first), edge_along(0, end)}, value});
  }
}

std::optional<int> Image::index_along(int a, double position) const {
  const double at = axes_[a].in_cells(position);
  if (at < 0 || at > axes_[a].cells) return std::nullopt;
  return std::min(static_cast<int>(at), axes_[a].cells - 1);
}

/// Each edge is moved by a hair, so that a point on it falls to the side that index_along() gives.
double Image::edge_along(int a, int index) const {
  return axes_[a].position(index + (index == axes_[a].cells ? cell_tolerance : -cell_tolerance));
}

std::unique_ptr<Shape> pixels_where(std::shared_ptr<const Image> image, std::function<bool(double)> test,
                                    int plane) {
  return std::make_unique<ChosenPixels>(std::move(image), std::move(test), plane);
}

ShapeKind image_kind() {
  return {schema::variant("image", image_keys(),
                          "The light pixels of a PNG, or the entries of an array that are not 0."),
          read_mask};
}

}  // namespace stencilsim
