// The `file` key: an array from a file, laid over a window of the plane.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "solver/geometry/arrays/array_file.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// The keys `file`, `dataset`, `min` and `max`.
schema::Keys image_keys(schema::Key::Presence of_file = schema::Key::Presence::required);

/// Reads the array that a record names by `file` and `dataset`.
Pixels read_pixels(const Value& keys);

/// An array laid over a window of the plane. A point between two pixels belongs to the right or upper one.
/// The window's own edges are inside.
class Image {
 public:
  struct Run {
    Interval x;
    double value;
  };

  /// Reads the image from a record that has image_keys().
  Image(const Value& keys, const Mesh& mesh);

  [[nodiscard]] const Pixels& pixels() const { return pixels_; }
  [[nodiscard]] std::array<Interval, 2> bounds() const;

  /// The value of the pixel at a point. Empty outside the window.
  [[nodiscard]] std::optional<double> at(Point point) const;
  /// Appends the runs of equal pixels along the line at y, from left to right.
  void cut(double y, std::vector<Run>& runs) const;
  /// Where the pixels with this index begin along an axis.
  [[nodiscard]] double edge_along(int a, int index) const;

 private:
  [[nodiscard]] std::optional<int> index_along(int a, double position) const;

  Pixels pixels_;
  /// Axes whose cells are the pixels.
  std::array<Axis, 2> axes_;
};

/// The pixels whose values pass a test, as a shape.
std::unique_ptr<Shape> pixels_where(std::shared_ptr<const Image> image, std::function<bool(double)> test);

}  // namespace stencilsim
