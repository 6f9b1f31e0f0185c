#pragma once

#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {

/// A case of typed equations that keeps its first and its last frame.
inline std::string typed(const std::string& keys) {
  return "model: equations\nsnapshots: {count: 2}\n" + keys;
}

/// The largest distance of a frame from exact(x, y), inside the domain.
template <class Exact>
double largest_error(const Frame& frame, const Exact& exact) {
  double worst = 0;
  for (std::size_t j = 0; j < frame.y.size(); ++j) {
    for (std::size_t i = 0; i < frame.x.size(); ++i) {
      if (!std::isnan(frame(i, j)))
        worst = std::max(worst, std::abs(frame(i, j) - exact(frame.x[i], frame.y[j])));
    }
  }
  return worst;
}

}  // namespace stencilsim
