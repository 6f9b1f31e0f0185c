#pragma once

#include <vector>

#include "kernels/core/maps.hpp"
#include "kernels/core/operations.hpp"
#include "solver/fdtd/recording/recording.hpp"

namespace stencilsim::fdtd {

/// Evaluates channels on a device, for tables that have a row for each step of a chunk.
template <class Real>
class Mixer {
 public:
  Mixer(Device& device, const std::vector<Channel>& channels)
      : device_(device), size_(static_cast<int>(channels.size())) {
    std::vector<int> starts{0};
    std::vector<Term> terms;
    for (const Channel& channel : channels) {
      terms.insert(terms.end(), channel.begin(), channel.end());
      starts.push_back(static_cast<int>(terms.size()));
    }
    starts_ = Buffer(device, starts);
    terms_ = Buffer(device, terms);
  }

  [[nodiscard]] int size() const { return size_; }

  /// Turns each row of `table` into a row of channel values in `out`. The rows of `table` are `pitch` apart.
  void mix(const Real* table, int pitch, int rows, Real* out) const {
    if (size_ == 0 || rows == 0) return;
    const Window all{.points = {size_, rows}};
    for_each(device_, all.points,
             PackWindow<Real, ColumnSums<Real>>{{table, pitch, starts_.data(), terms_.data()}, all, 1, out});
  }

 private:
  Device& device_;
  int size_;
  Buffer<int> starts_;
  Buffer<Term> terms_;
};

}  // namespace stencilsim::fdtd
