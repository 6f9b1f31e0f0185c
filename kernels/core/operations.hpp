// Small kernels that belong to no equation. See for_each and Reduction in kernels/core/maps.hpp.
#pragma once

#include "kernels/core/extent.hpp"
#include "kernels/core/field.hpp"

namespace stencilsim {

/// Writes a window of source(x, y), times a scale, row by row.
template <class Real, class Source = FieldView<Real>>
struct PackWindow {
  Source source;
  Window window;
  double scale;
  Real* out;

  STENCILSIM_INLINE void operator()(int i, int j) const {
    const double value = source(window.column(i), window.row(j));
    // The sign of a zero depends on which variant of a rule made it; adding 0 drops the sign.
    out[std::int64_t{j} * window.points.width + i] = static_cast<Real>(scale * value) + Real{0};
  }
};

}  // namespace stencilsim
