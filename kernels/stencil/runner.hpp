// Turns a number of steps into launches, on a grid that may be streamed or shared by ranks.
#pragma once

#include <memory>
#include <vector>

#include "kernels/decomposition/pieces.hpp"
#include "kernels/stencil/kernel.hpp"

namespace stencilsim::detail {

/// What all pieces of a grid have in common.
template <class Real>
struct Job {
  Kernel<Real> kernel;
  Domain<Real> domain;
  bool is_iterated;
  /// The inputs and, unless the first is iterated, the output.
  std::vector<FieldSpec> fields;

  static Job of(const Kernel<Real>& kernel, const Domain<Real>& domain, bool is_iterated);
  [[nodiscard]] std::size_t output() const { return is_iterated ? 0 : fields.size() - 1; }
};

template <class Real>
class Runner {
 public:
  Runner(const Grid& grid, Job<Real> job, const EngineSetup& setup);

  /// Returns whether the result is in the output's spare. Without one, the steps have to make one round.
  bool advance(std::span<const ArrayBinding> bindings, int steps);

 private:
  [[nodiscard]] std::optional<TileShape> shape_for(int steps) const;
  void launch(std::span<const ArrayBinding> bindings, int steps, int steps_after) const;

  const Grid& grid_;
  Job<Real> job_;
  /// The stored rows that it has to write.
  std::vector<Rows> rows_;
  std::unique_ptr<Pieces> pieces_;
  std::vector<Runner> of_pieces_;
  /// The most steps of a round.
  int depth_;
};

}  // namespace stencilsim::detail
