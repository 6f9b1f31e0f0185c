#include "solver/bench/stencil_work.hpp"

#include "kernels/core/philox.hpp"
#include "kernels/stencil/stencil.hpp"

namespace stencilsim::bench {

template <class Real>
Work StencilWork::on(Device& device, int side) const {
  struct Storage {
    Storage(Device& where, int n, const StencilWork& work)
        : grid(work.axes() == 3 ? make_grid<Real>(where, {n, n, n}, 2) : make_grid<Real>(where, {n, n}, 2)),
          stencil(grid, work.weights) {}

    Grid grid;
    Stencil<Real> stencil;
    Array<Real> field{grid};
    Array<Real> spare{grid};
  };
  const auto storage = std::make_shared<Storage>(device, side, *this);
  storage->field.fill([](int x, int y, int z) { return uniform_noise(z, x, y); });
  if (applications == 1) return [storage] { storage->stencil.apply(storage->field, storage->spare); };
  return [storage, times = applications] { storage->stencil.iterate(storage->field, storage->spare, times); };
}

template Work StencilWork::on<float>(Device&, int) const;
template Work StencilWork::on<double>(Device&, int) const;

Weights laplacian_3d(int order) {
  const std::vector<double> second = central_weights(2, order);
  return Weights::along_x(second) + Weights::along_y(second) + Weights::along_z(second);
}

}  // namespace stencilsim::bench
