#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "solver/fdtd/sources/source.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::fdtd {

/// In a ring of `rows`, a step has the row step % rows. This calls visit(a row, the steps before it, a count)
/// for each stretch of rows that some steps have.
template <class Visit>
void for_stretches_of_ring(int rows, std::int64_t first_step, int steps, const Visit& visit) {
  for (int done = 0, count = 0; done < steps; done += count) {
    const auto row = static_cast<int>((first_step + done) % rows);
    count = std::min(steps - done, rows - row);
    visit(row, done, count);
  }
}

/// The sources' signals, tabulated ahead of the steps. The latest rows are kept.
class SignalQueue {
 public:
  using Visit = std::function<void(std::int64_t first_step, std::span<const double> rows)>;

  SignalQueue(const std::vector<Source>& sources, int rows);

  void tabulate_until(std::int64_t step);
  /// Shows the rows of the steps after `after`, up to `last`, in one piece or two.
  void for_rows(std::int64_t after, std::int64_t last, const Visit& visit) const;
  /// `step` is the last that has been taken.
  void serialize(const Archive& archive, std::int64_t step);

 private:
  const std::vector<Source>& sources_;
  std::size_t width_ = 0;
  int rows_;
  std::vector<double> ring_;
  std::int64_t last_tabulated_ = -1;
  /// Each source's memory after the step last_tabulated_.
  std::vector<std::vector<double>> memories_;
};

}  // namespace stencilsim::fdtd
