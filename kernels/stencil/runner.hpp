// Turns a number of steps into launches, on a grid that may be streamed or shared by ranks.
#pragma once

#include <memory>
#include <vector>

#include "kernels/decomposition/pieces.hpp"
#include "kernels/stencil/kernel.hpp"

namespace stencilsim::detail {

/// The description of a stencil's work that all pieces of a grid share.
template <class Real>
struct Job {
  Kernel<Real> kernel;
  Domain<Real> domain;
  bool is_iterated;
  /// The inputs, followed by the output. An iterated stencil's output is its first input.
  std::vector<FieldSpec> fields;

  static Job of(const Kernel<Real>& kernel, const Domain<Real>& domain, bool is_iterated, bool is_3d);
  [[nodiscard]] std::size_t output() const { return is_iterated ? 0 : fields.size() - 1; }
};

template <class Real>
class Runner {
 public:
  Runner(const Grid& grid, Job<Real> job, const EngineSetup& setup);

  /// Takes these steps. Returns true if the result lies in the output's spare. Without a spare, the steps
  /// must fit into one round.
  bool advance(std::span<const ArrayBinding> bindings, int steps);

 private:
  [[nodiscard]] std::optional<TileShape> shape_for(int steps) const;
  void launch(std::span<const ArrayBinding> bindings, int steps, int steps_after) const;

  const Grid& grid_;
  Job<Real> job_;
  /// The rows to write, counted among the stored ones.
  std::vector<Rows> rows_;
  std::unique_ptr<Pieces> pieces_;
  std::vector<Runner> of_pieces_;
  /// The depth of temporal blocking: the most steps in one round.
  int depth_;
};

}  // namespace stencilsim::detail
