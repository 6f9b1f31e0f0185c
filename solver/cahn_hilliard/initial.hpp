#pragma once

#include <cstdint>
#include <functional>

#include "solver/case/mesh.hpp"

namespace stencilsim::cahn_hilliard {

/// `initial` and `seed`.
schema::Keys initial_keys();

class Initial {
 public:
  explicit Initial(const Value& root);

  /// c in each cell, for several threads at once. It throws InputError where the formula is not finite.
  [[nodiscard]] std::function<double(int, int)> field(const Mesh& mesh, int threads) const;

 private:
  Value value_;
  double noise_;
  std::uint64_t seed_;
};

}  // namespace stencilsim::cahn_hilliard
