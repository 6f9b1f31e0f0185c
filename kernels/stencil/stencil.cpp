#include "kernels/stencil/stencil.hpp"

#include <string>

#include "kernels/stencil/runner.hpp"

namespace stencilsim {
namespace {

template <class Real>
detail::Kernel<Real> weighted_kernel(Device& device, const Weights& weights) {
  using Sum = detail::WeightedSum<Real>;
  std::vector<typename Sum::Term> terms;
  std::vector<int> planes;
  for (const auto [dx, dy, dz, weight] : weights.terms()) {
    if (weight == 0) continue;
    terms.push_back({static_cast<Real>(weight), dx, dy});
    planes.push_back(dz);
  }
  const auto table = std::make_shared<Buffer<typename Sum::Term>>(device, terms);
  const auto plane_table = std::make_shared<Buffer<int>>(device, planes);
  Sum sum{weights.reach(), table->data(), plane_table->data(), static_cast<int>(terms.size())};
  std::copy_n(terms.begin(), std::min(sum.count, Sum::most_held), sum.held_terms);
  std::copy_n(planes.begin(), std::min(sum.count, Sum::most_held), sum.held_planes);
  detail::Kernel<Real> kernel = detail::kernel_of<Real, built_with_cuda>(sum, device.kind());
  // The tables live as long as any copy of the kernel.
  kernel.run = [table, plane_table, run = kernel.run](auto&&... launch) { run(launch...); };
  return kernel;
}

}  // namespace

template <class Real>
class Stencil<Real>::State {
 public:
  State(const Grid& grid, const Sides& sides, const detail::Kernel<Real>& kernel)
      : grid_(grid),
        kernel_(kernel),
        domain_(detail::Domain<Real>::of(extent3_of(grid), kernel.reach, sides)) {
    if (!is_3d(grid) && kernel.reach.below + kernel.reach.above > 0)
      throw std::invalid_argument("a stencil reaches along z, but its grid is 2D");
    const int rows = std::max(kernel.reach.south, kernel.reach.north);
    if (grid.team().size() > 1 && rows > grid.slab().halo) {
      throw std::invalid_argument("a stencil reaches over " + std::to_string(rows) +
                                  " rows, but the ranks' halos have only " +
                                  std::to_string(grid.slab().halo));
    }
  }

  /// Checks the arrays for misuse, and returns the bindings of the inputs.
  [[nodiscard]] std::vector<ArrayBinding> checked_bindings(const Array<Real>& from, const Array<Real>& to,
                                                           const Constants& constants) const {
    if (std::ssize(constants) != kernel_.constants) {
      throw std::invalid_argument("a stencil reads " + std::to_string(kernel_.constants) +
                                  " constant arrays, but was given " + std::to_string(constants.size()));
    }
    std::vector<ArrayBinding> bindings{{checked_data(from)}};
    for (const Array<Real>& constant : constants) bindings.push_back({checked_data(constant)});
    if (std::ranges::count(bindings, checked_data(to), &ArrayBinding::from) > 0)
      throw std::invalid_argument("a stencil cannot write to an array that it reads");
    return bindings;
  }

  /// apply() and iterate() each have a runner of their own, since a single step needs no deep halo. Returns
  /// true if the result lies in the spare.
  bool advance(bool is_iterated, std::span<const ArrayBinding> bindings, int steps) {
    std::optional<detail::Runner<Real>>& runner = is_iterated ? iterated_ : single_;
    if (!runner) {
      runner.emplace(grid_, detail::Job<Real>::of(kernel_, domain_, is_iterated, is_3d(grid_)),
                     is_iterated ? EngineSetup{} : EngineSetup{.max_steps = 1});
    }
    const ProfiledRange range(grid_.device(), "stencil");
    return runner->advance(bindings, steps);
  }

 private:
  [[nodiscard]] const void* checked_data(const Array<Real>& array) const {
    if (array.data() == nullptr)
      throw std::invalid_argument("a stencil was given an array that was moved from");
    if (&array.grid() != &grid_) throw std::invalid_argument("a stencil was given an array of another grid");
    return array.data();
  }

  const Grid& grid_;
  detail::Kernel<Real> kernel_;
  detail::Domain<Real> domain_;
  std::optional<detail::Runner<Real>> single_;
  std::optional<detail::Runner<Real>> iterated_;
};

template <class Real>
Stencil<Real>::Stencil(const Grid& grid, const Sides& sides, const detail::Kernel<Real>& kernel)
    : state_(std::make_unique<State>(grid, sides, kernel)) {}

template <class Real>
Stencil<Real>::Stencil(const Grid& grid, const Weights& weights, const Sides& sides)
    : Stencil(grid, sides, weighted_kernel<Real>(grid.device(), weights)) {}

template <class Real>
Stencil<Real>::Stencil(Stencil&&) noexcept = default;
template <class Real>
Stencil<Real>& Stencil<Real>::operator=(Stencil&&) noexcept = default;
template <class Real>
Stencil<Real>::~Stencil() = default;

template <class Real>
void Stencil<Real>::apply(const Array<Real>& from, Array<Real>& to, const Constants& constants) {
  std::vector<ArrayBinding> bindings = state_->checked_bindings(from, to, constants);
  bindings.push_back({to.data(), to.data()});
  state_->advance(false, bindings, 1);
}

template <class Real>
void Stencil<Real>::iterate(Array<Real>& field, Array<Real>& spare, int times, const Constants& constants) {
  if (times < 0) throw std::invalid_argument("a stencil cannot be applied a negative number of times");
  std::vector<ArrayBinding> bindings = state_->checked_bindings(field, spare, constants);
  if (std::ranges::count(bindings, field.data(), &ArrayBinding::from) > 1)
    throw std::invalid_argument("the array that a stencil iterates cannot be one of its constants");
  bindings.front() = {field.data(), field.data(), spare.data()};
  if (times > 0 && state_->advance(true, bindings, times)) std::swap(field, spare);
}

template class Stencil<float>;
template class Stencil<double>;

}  // namespace stencilsim
