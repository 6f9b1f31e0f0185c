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
  ChosenPixels(std::shared_ptr<const Image> image, std::function<bool(double)> test)
      : image_(std::move(image)), test_(std::move(test)) {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return image_->bounds(); }
  [[nodiscard]] bool wraps() const override { return false; }

  void cut(double y, double /*slack*/, std::vector<Interval>& stretches) const override {
    std::vector<Image::Run> runs;
    image_->cut(y, runs);
    bool was_chosen = false;
    for (const auto& [x, value] : runs) {
      const bool chosen = test_(value);
      if (chosen && !was_chosen) stretches.push_back(x);
      if (chosen) stretches.back().high = x.high;
      was_chosen = chosen;
    }
  }

  void add_corner_heights(Interval /*range*/, std::vector<double>& heights) const override {
    for (int row = 1; row < image_->pixels().extent.height; ++row)
      heights.push_back(image_->edge_along(1, row));
  }

 private:
  std::shared_ptr<const Image> image_;
  std::function<bool(double)> test_;
};

std::unique_ptr<Shape> read_mask(const Value& shape, const Mesh& mesh) {
  auto image = std::make_shared<const Image>(shape, mesh);
  const double threshold = image->pixels().white.value_or(0) / 2;
  return pixels_where(std::move(image), [threshold](double value) { return std::abs(value) > threshold; });
}

}  // namespace

Pixels read_pixels(const Value& keys) {
  const Value& file = keys["file"];
  try {
    if (const std::string* const held = file.held_bytes()) {
      if (keys["dataset"]) keys["dataset"].fail("cannot stand beside an array");
      std::istringstream stream(*held);
      return read_npy(stream, static_cast<double>(held->size()));
    }
    return read_array_file(file.text(), keys["dataset"] ? keys["dataset"].text() : "");
  } catch (const ArrayFileError& error) {
    file.fail(fmt::format("cannot use {}: {}", file.text(), error.what()));
  }
}

schema::Keys image_keys(schema::Key::Presence of_file) {
  using namespace schema;
  return {{.name = "file",
           .type = file(),
           .presence = of_file,
           .help = "A file with a 2D array, in HDF5, netCDF-4, MATLAB 7.3, .npy, .npz, CSV or PNG."},
          optional("dataset", text(),
                   "The name of the array, in a file that holds several. The default is the only one."),
          optional("min", point(),
                   "The lower left corner of the area that the array covers. The default is the grid's."),
          optional("max", point(),
                   "The upper right corner of the area that the array covers. The default is the grid's.")};
}

Image::Image(const Value& keys, const Mesh& mesh) : pixels_(read_pixels(keys)) {
  const std::array counts{pixels_.extent.width, pixels_.extent.height};
  for (int a = 0; a < 2; ++a) {
    const Axis& grid = mesh.axes[a];
    const double low = keys["min"] ? keys["min"].pair()[a] : grid.origin;
    const double high = keys["max"] ? keys["max"].pair()[a] : grid.position(grid.cells);
    if (!(high > low)) keys["max"].fail("must lie above and to the right of min");
    axes_[a] = {.cells = counts[a], .spacing = (high - low) / counts[a], .origin = low};
  }
}

std::array<Interval, 2> Image::bounds() const {
  return {
      {{edge_along(0, 0), edge_along(0, axes_[0].cells)}, {edge_along(1, 0), edge_along(1, axes_[1].cells)}}};
}

std::optional<double> Image::at(Point point) const {
  const std::optional<int> column = index_along(0, point[0]);
  const std::optional<int> row = index_along(1, point[1]);
  return column && row ? std::optional(pixels_(*column, *row)) : std::nullopt;
}

void Image::cut(double y, std::vector<Run>& runs) const {
  const std::optional<int> row = index_along(1, y);
  if (!row) return;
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

std::unique_ptr<Shape> pixels_where(std::shared_ptr<const Image> image, std::function<bool(double)> test) {
  return std::make_unique<ChosenPixels>(std::move(image), std::move(test));
}

ShapeKind image_kind() {
  return {schema::variant("image", image_keys(),
                          "The light pixels of a PNG, or the entries of an array that are not 0."),
          read_mask};
}

}  // namespace stencilsim
