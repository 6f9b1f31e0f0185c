// What the examples share: `NAME [cpu|cuda|reference]` opens that device, and the exit status says whether
// the answer was right.
#pragma once

#include <stencilsim/stencil.hpp>

#include <cstdio>
#include <string_view>

inline int run_example(int count, char** arguments, bool (*is_right_on)(stencilsim::Device&)) {
  using stencilsim::DeviceKind;
  // The exit status that CTest reports as a skipped test.
  constexpr int no_gpu = 77;
  const std::string_view name = count > 1 ? arguments[1] : "cpu";
  if (count > 2 || (name != "cpu" && name != "cuda" && name != "reference")) {
    std::fprintf(stderr, "usage: %s [cpu|cuda|reference]\n", arguments[0]);
    return 2;
  }
  const DeviceKind kind = name == "cpu"    ? DeviceKind::cpu
                          : name == "cuda" ? DeviceKind::cuda
                                           : DeviceKind::reference;
  try {
    const auto device = stencilsim::open_device(kind, {.threads = stencilsim::usable_cores()});
    std::printf("on %s\n", device->name().c_str());
    return is_right_on(*device) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return kind == DeviceKind::cuda && stencilsim::count_gpus() == 0 ? no_gpu : 1;
  }
}

/// The largest difference between an array and exact(x, y) or, in 3D, exact(x, y, z).
template <class Real, class Exact>
double largest_error(const stencilsim::Array<Real>& array, const Exact& exact) {
  const stencilsim::Extent extent = array.grid().extent();
  const auto exact_at = [&](int x, int row) {
    if constexpr (std::invocable<const Exact&, int, int>) {
      return exact(x, row);
    } else {
      return exact(x, row % extent.height, row / extent.height);
    }
  };
  double largest = 0;
  for (int i = 0; const Real value : array.to_host()) {
    const double error = std::abs(value - exact_at(i % extent.width, i / extent.width));
    if (error > largest || std::isnan(error)) largest = error;
    ++i;
  }
  return largest;
}
