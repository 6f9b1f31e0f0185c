#include "solver/geometry/shapes/pixel_mean.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim {
namespace {

/// A box's side, in pixels from the image's corner.
struct PixelSpan {
  PixelSpan(Interval side, Interval window, int pixels) : count(pixels) {
    // An end that all but lies on a pixel's edge is put there, so that the next pixel gets no weight.
    const double scale = pixels / (window.high - window.low);
    const double slack = std::min(10 * cell_tolerance, (side.high - side.low) * scale / 4);
    const auto in_pixels = [&](double position) {
      const double at = (position - window.low) * scale;
      return std::abs(at - std::round(at)) < slack ? std::round(at) : at;
    };
    low = in_pixels(side.low);
    high = in_pixels(side.high);
  }

  [[nodiscard]] int first() const { return static_cast<int>(std::clamp<double>(std::floor(low), 0, count)); }
  [[nodiscard]] int end() const { return static_cast<int>(std::clamp<double>(std::ceil(high), 0, count)); }
  [[nodiscard]] double share_of(int pixel) const {
    return (std::min<double>(high, pixel + 1) - std::max<double>(low, pixel)) / (high - low);
  }
  [[nodiscard]] bool is_within_image() const { return low >= 0 && high <= count; }

  int count;
  double low;
  double high;
};

}  // namespace

PixelMean mean_of_pixels(const Image& image, const std::array<Interval, 3>& box) {
  const auto span_along = [&](int a) {
    return PixelSpan(box[a], image.window_along(a), image.pixels_along(a));
  };
  const PixelSpan columns = span_along(0);
  const PixelSpan rows = span_along(1);
  const PixelSpan planes = span_along(2);
  bool is_covered = columns.is_within_image() && rows.is_within_image() && planes.is_within_image();
  PixelMean mean{NAN, 0};
  const auto add_row = [&](int y, int z) {
    for (int x = columns.first(); x < columns.end(); ++x) {
      const double value = image.pixels()(x, z * rows.count + y);
      is_covered = is_covered && !std::isnan(value);
      if (std::isnan(value)) continue;
      // A running mean, which leaves equal pixels exactly as they are.
      const double share = columns.share_of(x) * rows.share_of(y) * planes.share_of(z);
      mean.value = mean.cover == 0 ? value : mean.value + (value - mean.value) * share / (mean.cover + share);
      mean.cover += share;
    }
  };
  for (int z = planes.first(); z < planes.end(); ++z) {
    for (int y = rows.first(); y < rows.end(); ++y) add_row(y, z);
  }
  if (is_covered) mean.cover = 1;
  return mean;
}

}  // namespace stencilsim
