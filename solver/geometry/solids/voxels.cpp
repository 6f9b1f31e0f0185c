
#include "solver/geometry/shapes/image.hpp"
#include "solver/geometry/solids/solid.hpp"

namespace stencilsim {
namespace {

class Voxels final : public Solid {
 public:
  explicit Voxels(std::shared_ptr<const Image> image) : image_(std::move(image)) {}

  [[nodiscard]] std::array<Interval, 3> bounds() const override {
    return {image_->window_along(0), image_->window_along(1), image_->window_along(2)};
  }
  [[nodiscard]] bool wraps() const override { return false; }

  [[nodiscard]] std::shared_ptr<const Shape> section(double z) const override {
    const std::optional<int> plane = image_->index_along(2, z);
    return plane ? pixels_where(
                       image_, [this](double value) { return image_->is_light(value); }, *plane)
                 : nullptr;
  }

  [[nodiscard]] UprightLines upright_lines(double y) const override {
    return [this, row = image_->index_along(1, y)](double x, std::vector<Interval>& stretches) {
      const std::optional<int> column = image_->index_along(0, x);
      std::vector<Interval> pieces;
      for (int z = 0; column && row && z < image_->pixels_along(2); ++z) {
        if (image_->is_light(image_->pixels()(*column, z * image_->pixels_along(1) + *row)))
          pieces.push_back({image_->edge_along(2, z), image_->edge_along(2, z + 1)});
      }
      append_merged(std::move(pieces), 0, stretches);
    };
  }

  void add_ledges(std::vector<double>& heights) const override {
    for (int z = 1; z < image_->pixels_along(2); ++z) heights.push_back(image_->edge_along(2, z));
  }

 private:
  std::shared_ptr<const Image> image_;
};

}  // namespace

SolidKind voxels_kind() {
  schema::Key keys = image_kind().keys;
  keys.type.keys = image_keys(schema::Key::Presence::required, Rank::plane_or_volume);
  return {keys, [](const Value& shape, const Mesh& mesh) -> std::unique_ptr<Solid> {
            return std::make_unique<Voxels>(std::make_shared<const Image>(shape, mesh));
          }};
}

}  // namespace stencilsim
