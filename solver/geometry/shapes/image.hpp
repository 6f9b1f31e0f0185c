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
schema::Keys image_keys(schema::Key::Presence of_file = schema::Key::Presence::required,
                        Rank rank = Rank::plane);

/// Reads the array that a record names by `file` and `dataset`.
Pixels read_pixels(const Value& keys, Rank rank = Rank::plane);

/// An array laid over a window of the plane. A point between two pixels belongs to the right or upper one.
/// The window's own edges are inside. On a 3D grid the window is a box, which a 2D array fills along z.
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
  void cut(double y, std::vector<Run>& runs, int plane = 0) const;
  /// Where the pixels with this index begin along an axis.
  [[nodiscard]] double edge_along(int a, int index) const;

  /// Empty outside the window.
  [[nodiscard]] std::optional<int> index_along(int a, double position) const;
  [[nodiscard]] int pixels_along(int a) const { return axes_[a].cells; }
  [[nodiscard]] Interval window_along(int a) const {
    return {edge_along(a, 0), edge_along(a, pixels_along(a))};
  }
  /// Whether a pixel is part of a shape of the kind `image`.
  [[nodiscard]] bool is_light(double value) const { return std::abs(value) > pixels_.white.value_or(0) / 2; }

 private:
  Pixels pixels_;
  /// Axes whose cells are the pixels.
  std::array<Axis, 3> axes_;
};

/// The pixels whose values pass a test, as a shape.
std::unique_ptr<Shape> pixels_where(std::shared_ptr<const Image> image, std::function<bool(double)> test,
                                    int plane = 0);

}  // namespace stencilsim
