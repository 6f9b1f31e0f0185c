#include "solver/bench/stencil_work.hpp"

#include "kernels/core/philox.hpp"
#include "kernels/stencil/stencil.hpp"

namespace stencilsim::bench {

template <class Real>
Work StencilWork::on(Device& device, int side) const {
  struct Storage {
    Storage(Device& where, Extent extent, const Weights& applied)
        : grid(make_grid<Real>(where, extent, 2)), stencil(grid, applied) {}

    Grid grid;
    Stencil<Real> stencil;
    Array<Real> field{grid};
    Array<Real> spare{grid};
  };
  const auto storage = std::make_shared<Storage>(device, Extent{side, side}, weights);
  storage->field.fill([](int x, int y) { return uniform_noise(0, x, y); });
  if (applications == 1) return [storage] { storage->stencil.apply(storage->field, storage->spare); };
  return [storage, times = applications] { storage->stencil.iterate(storage->field, storage->spare, times); };
}

template Work StencilWork::on<float>(Device&, int) const;
template Work StencilWork::on<double>(Device&, int) const;

}  // namespace stencilsim::bench
