// The `initial` key: c at t = 0.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/core/device.hpp"
#include "solver/cahn_hilliard/free_energy.hpp"
#include "solver/cahn_hilliard/walls.hpp"
#include "solver/geometry/image.hpp"

namespace stencilsim::cahn_hilliard {

/// `initial` and `seed`.
schema::Keys initial_keys();

/// Shapes, over a file, over a value; and noise on top.
struct Initial {
  Initial(const Value& root, const Mesh& mesh, Diagnostics& diagnostics);

  Value keys;
  std::shared_ptr<const Image> image;
  /// Label n is the shape n − 1.
  Scene shapes;
  double noise;
  std::uint64_t seed;
};

/// That field in the cells of a domain. Several threads may read it at once.
class InitialField {
 public:
  struct Summary {
    std::int64_t cells = 0;
    double mean = 0;
    Range range;
    Range range_without_noise;
  };

  /// Throws InputError where the field has no finite value. The device's team shares the sums.
  InitialField(const Initial& initial, const Mesh& mesh, const Walls& walls, const Device& device);

  [[nodiscard]] const Summary& summary() const { return summary_; }
  /// Outside the domain, it is the mean.
  double operator()(int x, int y) const;
  [[nodiscard]] double without_noise(int x, int y) const;

 private:
  [[nodiscard]] std::uint32_t draw(int x, int y) const;
  [[nodiscard]] double noise_at(int x, int y) const;
  /// For the leader, what add(total, x, y) makes of the domain's cells in each row.
  template <class Total, class Add>
  [[nodiscard]] std::vector<Total> sum_rows(const Device& device, const Add& add) const;
  [[nodiscard]] double mean_draw(const Device& device) const;
  [[nodiscard]] Summary summarise(const Device& device) const;

  const Initial& initial_;
  const Mesh& mesh_;
  const Walls& walls_;
  const Value& value_ = initial_.keys["value"];
  const Value& levels_ = initial_.keys["range"];
  std::optional<LabelGrid> labels_;
  double mean_draw_;
  Summary summary_;
};

}  // namespace stencilsim::cahn_hilliard
