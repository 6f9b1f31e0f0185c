#pragma once

#include <algorithm>
#include <exception>

namespace stencilsim {

/// Calls body(i) for i in [0, count) on host threads. If some throw, the lowest i's exception is passed on.
template <class Body>
void parallel_for(int threads, int count, const Body& body) {
  if (std::min(threads, count) <= 1) {
    for (int i = 0; i < count; ++i) body(i);
    return;
  }
  std::exception_ptr failure;
  int failed_at = count;
#pragma omp parallel for schedule(dynamic) num_threads(std::min(threads, count))
  for (int i = 0; i < count; ++i) {
    try {
      body(i);
    } catch (...) {
#pragma omp critical(stencilsim_parallel_for)
      if (i < failed_at) {
        failed_at = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// Calls body(y) for each row of a grid, in portions large enough to be worth a thread.
template <class Body>
void parallel_rows(int threads, int rows, int row_length, const Body& body) {
  const int portion = std::max(1, (1 << 14) / std::max(row_length, 1));
  parallel_for(threads, (rows + portion - 1) / portion, [&](int i) {
    for (int y = i * portion; y < std::min(rows, (i + 1) * portion); ++y) body(y);
  });
}

}  // namespace stencilsim
