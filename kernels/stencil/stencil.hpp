// Stencils of any shape, from weights or from a formula. See docs/library.md.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <vector>

#include "kernels/stencil/array.hpp"
#include "kernels/stencil/kernel.hpp"
#include "kernels/stencil/weights.hpp"

namespace stencilsim {

/// A functor that computes a cell's new value from cell(dx, dy, dz), cell.constant(index, dx, dy, dz),
/// cell.x, cell.y and cell.z. dz may be left out. Its `reach` bounds the offsets. If it reads other fields, a
/// `static constexpr int constants` says how many.
template <class F, class Real>
concept StencilFormula =
    std::is_trivially_copyable_v<F> && requires(const F formula, const detail::TileCell<Real> cell) {
      { formula.reach } -> std::convertible_to<Margin>;
      { formula(cell) } -> std::convertible_to<Real>;
    };

/// A stencil on one grid, which must outlive it. Misuse throws std::invalid_argument.
template <class Real>
class Stencil {
 public:
  using Constants = std::vector<std::reference_wrapper<const Array<Real>>>;

  Stencil(const Grid& grid, const Weights& weights, const Sides& sides = {});
  /// A stencil from a formula runs on a GPU only if nvcc compiles this call.
  template <StencilFormula<Real> Formula, bool ForGpu = detail::compiles_for_gpu>
  Stencil(const Grid& grid, const Formula& formula, const Sides& sides = {})
      : Stencil(grid, sides, detail::kernel_of<Real, ForGpu>(formula, grid.device().kind())) {}
  Stencil(Stencil&&) noexcept;
  Stencil& operator=(Stencil&&) noexcept;
  ~Stencil();

  void apply(const Array<Real>& from, Array<Real>& to, const Constants& constants = {});
  /// Applies the stencil to `field` repeatedly, in 2D several times per launch. The two arrays may swap their
  /// memory, and the contents of `spare` are undefined afterwards.
  void iterate(Array<Real>& field, Array<Real>& spare, int times, const Constants& constants = {});

 private:
  class State;

  Stencil(const Grid& grid, const Sides& sides, const detail::Kernel<Real>& kernel);

  std::unique_ptr<State> state_;
};

}  // namespace stencilsim
