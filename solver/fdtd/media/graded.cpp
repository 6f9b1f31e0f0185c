#include "solver/fdtd/media/graded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr int samples_per_side = 8;
/// A cell whose corners' mean is this near its centre's value needs no average.
constexpr double linear_enough = 1e-3;
/// The same for a fractal, which is linear nowhere. Only a jump that is made of it is to count.
constexpr double continuous_enough = 0.05;
constexpr std::array<Point, 4> corner_offsets{{{-0.49, -0.49}, {0.49, -0.49}, {-0.49, 0.49}, {0.49, 0.49}}};

/// The coordinate `offset` cells from `center`. Beyond a periodic side lies the other side, and beyond a wall
/// the mirror image.
double beside(double center, double offset, const Axis& axis) {
  double at = (center - axis.origin) / axis.spacing + offset;
  if (at < 0) at = axis.periodic ? at + axis.cells : -at;
  if (at > axis.cells) at = axis.periodic ? at - axis.cells : 2 * axis.cells - at;
  return axis.position(at);
}

bool is_stable(const Substance& substance) {
  return substance.is_positive() && !substance.is_too_anisotropic();
}

void sample_row(const Gradation& gradation, double y, std::span<double> values) {
  if (gradation.along_row) return gradation.along_row(y, values);
  for (double& value : values) value = gradation.at({value, y});
}

/// The cells of one row of a graded material. Each formula is worked out for many points at once.
class GradedRow {
 public:
  GradedRow(const Material& material, const std::vector<double>& x, double y, const Mesh& mesh)
      : material_(material),
        parts_(material.graded.parts),
        x_(x),
        y_(y),
        mesh_(mesh),
        values_(parts_.size(), x),
        is_uneven_(x.size()) {
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      sample_row(parts_[p], y, values_[p]);
      for (std::size_t i = 0; i < x.size(); ++i) {
        if (!parts_[p].allows(values_[p][i])) refuse_value(parts_[p], values_[p][i], i);
      }
    }
  }

  /// Finds the uneven cells, and samples them.
  void look_within_cells() {
    for (std::size_t p = 0; p < parts_.size(); ++p) compare_with_corners(p);
    std::vector<double> sample_x;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      for (int column = 0; is_uneven_[i] && column < samples_per_side; ++column)
        sample_x.push_back(beside(x_[i], sample_offset(column), mesh_.x()));
    }
    if (sample_x.empty()) return;
    for (const Gradation& part : parts_) {
      for (int row = 0; row < samples_per_side; ++row)
        sample_row(part, beside(y_, sample_offset(row), mesh_.y()), sample_rows_.emplace_back(sample_x));
    }
  }

  void for_cells(const GradedVisit& visit) {
    Substance own = material_.substance();
    for (std::size_t i = 0, uneven = 0; i < x_.size(); ++i) {
      for (std::size_t p = 0; p < parts_.size(); ++p) parts_[p].in(own) = values_[p][i];
      if (!is_stable(own)) refuse_tensor(own, i);
      visit(i, own, is_uneven_[i] ? samples_of(uneven++, own) : std::span<const Ingredient>{});
    }
  }

 private:
  static constexpr double side = 1.0 / samples_per_side;

  static double sample_offset(int i) { return (i + 0.5) * side - 0.5; }

  void compare_with_corners(std::size_t p) {
    const Gradation& part = parts_[p];
    std::vector<double>& centers = values_[p];
    std::vector<double> means(x_.size());
    for (const Point corner : corner_offsets) {
      std::vector<double> values = x_;
      for (double& value : values) value = beside(value, corner[0], mesh_.x());
      sample_row(part, beside(y_, corner[1], mesh_.y()), values);
      for (std::size_t i = 0; i < x_.size(); ++i)
        means[i] += (part.allows(values[i]) ? values[i] : centers[i]) / corner_offsets.size();
    }
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const double scale = part.is_response() ? centers[i] : epsilon_at(i);
      const double tolerance = !part.is_rough       ? linear_enough
                               : part.is_response() ? HUGE_VAL
                                                    : continuous_enough;
      if (std::abs(means[i] - centers[i]) > tolerance * scale) is_uneven_[i] = true;
      // This mean over the cell is exact for cubics. A point's value would fold a fractal's fine detail into
      // long waves.
      if (part.is_rough) centers[i] = (2 * centers[i] + means[i]) / 3;
    }
  }

  [[nodiscard]] double epsilon_at(std::size_t i) const {
    const auto part = std::ranges::find(parts_, Gradation::Of::epsilon, &Gradation::of);
    return part == parts_.end() ? material_.epsilon : values_[part - parts_.begin()][i];
  }

  /// The samples of the n-th uneven cell. One that is not stable lies outside the material, and gives way to
  /// the cell's own substance.
  std::span<const Ingredient> samples_of(std::size_t n, const Substance& own) {
    // The gradient of a cell is the difference between its opposite borders.
    const auto border = [](int i) { return (i == samples_per_side - 1 ? side : 0) - (i == 0 ? side : 0); };
    const bool has_graded_poles = material_.graded.has(Gradation::Of::strength);
    substances_.resize(std::size_t{samples_per_side} * samples_per_side);
    samples_.clear();
    for (int j = 0; j < samples_per_side; ++j) {
      for (int i = 0; i < samples_per_side; ++i) {
        Substance& here = substances_[samples_.size()] = own;
        for (std::size_t p = 0; p < parts_.size(); ++p) {
          const double value = sample_rows_[p * samples_per_side + j][n * samples_per_side + i];
          if (parts_[p].allows(value)) parts_[p].in(here) = value;
        }
        if (!is_stable(here)) here = own;
        samples_.push_back({{.label = 0, .fraction = side * side, .gradient = {border(i), border(j)}},
                            {here.epsilon, here.conductivity, material_.mu},
                            has_graded_poles ? here.poles : std::span<const Pole>{},
                            here.deviator});
      }
    }
    return samples_;
  }

  [[noreturn]] void refuse(const Gradation& part, std::string_view what, std::string_view is, std::size_t i,
                           std::string_view reason) const {
    throw InputError(part.location, fmt::format("{} of {} is {} at x = {:.6g}, y = {:.6g}; {}", what,
                                                in_quotes(material_.name), is, x_[i], y_, reason));
  }

  [[noreturn]] void refuse_value(const Gradation& part, double value, std::size_t i) const {
    if (!part.is_response())
      refuse(part, "the epsilon", fmt::to_string(value), i,
             "only one that is finite and greater than 0 can be stable");
    refuse(part, part.of == Gradation::Of::conductivity ? "the conductivity" : "a pole's strength",
           std::isfinite(value) ? "negative" : "not finite", i,
           "such a material has gain, and no time step keeps it stable");
  }

  [[noreturn]] void refuse_tensor(const Substance& own, std::size_t i) const {
    const double size = own.deviator.size();
    refuse(parts_.back(), "the epsilon",
           fmt::format("[{:.6g}, {:.6g}] in the plane", own.epsilon + size, own.epsilon - size), i,
           own.is_positive() ? fmt::format("with turned axes, the grid resolves a ratio of at most {}",
                                           Substance::most_turned_ratio)
                             : "only one that is greater than 0 can be stable");
  }

  const Material& material_;
  const std::vector<Gradation>& parts_;
  const std::vector<double>& x_;
  double y_;
  const Mesh& mesh_;
  /// For each part, its value in each cell.
  std::vector<std::vector<double>> values_;
  std::vector<bool> is_uneven_;
  /// For each part and each row of samples, those of all uneven cells.
  std::vector<std::vector<double>> sample_rows_;
  /// The samples of one cell, and what holds their poles.
  std::vector<Ingredient> samples_;
  std::vector<Substance> substances_;
};

}  // namespace

void for_graded_cells(const Material& material, const std::vector<double>& x, double y, const Mesh& mesh,
                      bool smoothing, const GradedVisit& visit) {
  GradedRow row(material, x, y, mesh);
  if (smoothing) row.look_within_cells();
  row.for_cells(visit);
}

std::optional<Substance> graded_substance_near(const Material& material, Point center, const Mesh& mesh) {
  Substance substance = material.substance();
  for (const Point offset :
       {Point{}, corner_offsets[0], corner_offsets[1], corner_offsets[2], corner_offsets[3]}) {
    const Point at{beside(center[0], offset[0], mesh.x()), beside(center[1], offset[1], mesh.y())};
    const auto takes_value = [&](const Gradation& part) {
      return part.allows(part.in(substance) = part.at(at));
    };
    if (std::ranges::all_of(material.graded.parts, takes_value) && is_stable(substance)) return substance;
  }
  return std::nullopt;
}

}  // namespace stencilsim::fdtd
