#include "solver/geometry/shapes/shape_union.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stencilsim {
namespace {

class ShapeUnion final : public Shape {
 public:
  explicit ShapeUnion(std::vector<std::unique_ptr<Shape>> parts) : parts_(std::move(parts)) {
    double heights = 0;
    for (const auto& part : parts_) {
      const std::array<Interval, 2> box = part->bounds();
      for (int a = 0; a < 2; ++a)
        box_[a] = {std::min(box_[a].low, box[a].low), std::max(box_[a].high, box[a].high)};
      heights += box[1].high - box[1].low;
    }
    // Bands are at least as tall as the mean part, so that a part lies in at most three of them on average.
    const auto count = static_cast<double>(parts_.size());
    band_height_ = std::max(heights, box_[1].high - box_[1].low) / count;
    bands_.resize(parts_.size());
    for (const auto& part : parts_) {
      const Interval height = part->bounds()[1];
      for (std::size_t band = band_at(height.low); band <= band_at(height.high); ++band)
        bands_[band].push_back({part.get(), height});
    }
  }

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return box_; }

  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    std::vector<Interval> pieces;
    std::vector<Interval> of_part;
    for (std::size_t band = band_at(y - slack); band <= band_at(y + slack); ++band) {
      for (const auto& [part, height] : bands_[band]) {
        if (y + slack < height.low || y - slack > height.high) continue;
        of_part.clear();
        part->cut(y, slack, of_part);
        pieces.insert(pieces.end(), of_part.begin(), of_part.end());
      }
    }
    append_merged(std::move(pieces), 0, stretches);
  }

  void add_parts(Interval range, std::vector<const Shape*>& parts) const override {
    const std::size_t first = band_at(range.low);
    for (std::size_t band = first; band <= band_at(range.high); ++band) {
      for (const auto& [part, height] : bands_[band]) {
        if (band == std::max(first, band_at(height.low))) part->add_parts(range, parts);
      }
    }
  }

 private:
  struct Member {
    const Shape* part;
    Interval height;
  };

  [[nodiscard]] std::size_t band_at(double y) const {
    const double band = band_height_ > 0 ? (y - box_[1].low) / band_height_ : 0;
    return static_cast<std::size_t>(std::clamp(band, 0.0, static_cast<double>(bands_.size() - 1)));
  }

  std::vector<std::unique_ptr<Shape>> parts_;
  std::array<Interval, 2> box_{{{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}}};
  double band_height_;
  std::vector<std::vector<Member>> bands_;
};

}  // namespace

std::unique_ptr<Shape> make_union(std::vector<std::unique_ptr<Shape>> parts) {
  return std::make_unique<ShapeUnion>(std::move(parts));
}

}  // namespace stencilsim
