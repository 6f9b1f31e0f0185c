// The kernels that the engines' speed is compared with.
#pragma once

#include "kernels/core/cell_update.hpp"

namespace stencilsim {

/// The textbook way to run a rule: pass P sweeps the grid alone, straight from main memory and without any
/// feature. The fields need a border of one cell.
template <class Rule, int P>
struct PlainPass {
  using Real = typename Rule::Real;

  Rule rule;
  Real* fields[field_count<Rule>];
  int pitch;

  struct Place {
    const PlainPass& pass;
    std::int64_t index;

    template <int F, int Dx, int Dy>
    [[nodiscard]] STENCILSIM_INLINE Real get() const {
      return pass.fields[F][index + std::int64_t{Dy} * pass.pitch + Dx];
    }
    template <int F>
    STENCILSIM_INLINE void set(Real value) const {
      pass.fields[F][index] = value;
    }
  };

  STENCILSIM_INLINE void operator()(int x, int y) const {
    update_cell<PassOf<Rule, P>, 0>(rule, Place{*this, std::int64_t{y} * pitch + x}, {x, y, 0, 0});
  }
};

struct CopyWords {
  struct alignas(16) Word {
    float parts[4];
  };

  const Word* from;
  Word* to;
  int pitch;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    to[std::int64_t{y} * pitch + x] = from[std::int64_t{y} * pitch + x];
  }
};

}  // namespace stencilsim
