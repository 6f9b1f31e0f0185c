// The library's front door: opens a device, and runs rules, maps and reductions on whichever it is.
//
// Engines, and all GPU code, are compiled apart from their users: a rule is instantiated in cpu/instances/
// and cuda/instances/, a map or a reduction in cuda/instances/ alone.
#pragma once

#include <memory>
#include <vector>

#include "kernels/core/engine.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/cpu/instruction_set.hpp"

namespace stencilsim {

#ifdef STENCILSIM_WITH_CUDA
inline constexpr bool built_with_cuda = true;
#else
inline constexpr bool built_with_cuda = false;
#endif

/// `gpu` counts the visible GPUs from 0. Throws DeviceError if there is no such device.
std::unique_ptr<Device> open_device(DeviceKind kind, const DeviceOptions& options = {}, int gpu = 0);

namespace cpu {
/// The tuned engine or the reference, as the grid's device says.
template <class Rule>
struct Engines {
  static std::unique_ptr<Engine<Rule>> make(const Grid& grid, const EngineSetup& setup);
};
}  // namespace cpu

namespace cuda {
template <class Rule>
struct Engines {
  static std::unique_ptr<Engine<Rule>> make(const Grid& grid, const EngineSetup& setup);
};
template <class Map>
struct Maps {
  static void run(Device& device, Extent extent, const Map& map);
};
template <class Term>
struct RowSums {
  static void run(Device& device, Extent extent, const Term& term, typename Term::Total* rows);
};
}  // namespace cuda

template <StencilRule Rule>
std::unique_ptr<Engine<Rule>> make_engine(const Grid& grid, const EngineSetup& setup = {}) {
  if constexpr (built_with_cuda) {
    if (grid.device().kind() == DeviceKind::cuda) return cuda::Engines<Rule>::make(grid, setup);
  }
  return cpu::Engines<Rule>::make(grid, setup);
}

/// Calls map(x, y) on the device, for each point of an extent. No call may read what another writes.
template <class Map>
void for_each(Device& device, Extent extent, const Map& map) {
  if constexpr (built_with_cuda) {
    if (device.kind() == DeviceKind::cuda) return cuda::Maps<Map>::run(device, extent, map);
  }
  parallel_rows(device.options().threads, extent.height, extent.width, [&](int y) {
    cpu::run_with(device.options().widest_vectors, [&] {
      // A local copy, which the compiler knows that no store changes.
      const Map local = map;
      const int width = extent.width;
      STENCILSIM_INDEPENDENT_ITERATIONS
      for (int x = 0; x < width; ++x) local(x, y);
    });
  });
}

/// Adds up term(x, y) over an extent. Term::Total starts empty and has +=. Rows are summed on the device,
/// and then in order, so the result does not depend on the number of threads.
template <class Term>
class Reduction {
 public:
  using Total = typename Term::Total;

  Reduction(Device& device, Extent extent) : device_(device), extent_(extent), rows_(device, extent.height) {}

  Total operator()(const Term& term) const {
    sum_rows(term);
    Total total{};
    for (const Total& row : rows_.to_host()) total += row;
    return total;
  }

 private:
  void sum_rows(const Term& term) const {
    if constexpr (built_with_cuda) {
      if (device_.kind() == DeviceKind::cuda)
        return cuda::RowSums<Term>::run(device_, extent_, term, rows_.data());
    }
    parallel_rows(device_.options().threads, extent_.height, extent_.width, [&](int y) {
      Total total{};
      for (int x = 0; x < extent_.width; ++x) total += term(x, y);
      rows_.data()[y] = total;
    });
  }

  Device& device_;
  Extent extent_;
  Buffer<Total> rows_;
};

}  // namespace stencilsim
