#pragma once

#include <algorithm>
#include <cstddef>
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
  // The team has the same size however little there is to do: libgomp ends the threads that a loop leaves
  // out, and starts new ones for the next.
#pragma omp parallel for schedule(dynamic) num_threads(threads)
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

/// About the least number of cells whose work is worth a thread.
inline constexpr int cells_per_portion = 1 << 14;

/// Calls body(i) for i in [0, count), where each is as little work as one cell.
template <class Body>
void parallel_each(int threads, std::size_t count, const Body& body) {
  constexpr std::size_t portion = cells_per_portion;
  parallel_for(threads, static_cast<int>((count + portion - 1) / portion), [&](int part) {
    for (std::size_t i = part * portion; i < std::min(count, (part + 1) * portion); ++i) body(i);
  });
}

/// Calls body(y) for each row of a grid, in portions large enough to be worth a thread.
template <class Body>
void parallel_rows(int threads, int rows, int row_length, const Body& body) {
  const int portion = std::max(1, cells_per_portion / std::max(row_length, 1));
  parallel_for(threads, (rows + portion - 1) / portion, [&](int i) {
    for (int y = i * portion; y < std::min(rows, (i + 1) * portion); ++y) body(y);
  });
}

}  // namespace stencilsim
