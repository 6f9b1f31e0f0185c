#pragma once

#include <functional>

#include "kernels/core/axis_table.hpp"
#include "kernels/rules/yee.hpp"

namespace stencilsim::rules {

/// Holds a rule's EdgeTables on a device.
template <class Real>
class EdgeTable {
 public:
  EdgeTable(Device& device, int length, const std::function<EdgePoint<double>(int index)>& point)
      : points_(device, length,
                [&](int i) {
                  const auto [decay, feed, direct, keep] = point(i);
                  return EdgePoint<Real>{static_cast<Real>(decay), static_cast<Real>(feed),
                                         static_cast<Real>(direct), static_cast<Real>(keep)};
                }),
        decay_(device, length, [&](int i) { return point(i).decay; }),
        feed_(device, length, [&](int i) { return point(i).feed; }),
        direct_(device, length, [&](int i) { return point(i).direct; }),
        keep_(device, length, [&](int i) { return point(i).keep; }) {}

  [[nodiscard]] EdgeTables<Real> view() const {
    return {points_.origin(), decay_.origin(), feed_.origin(), direct_.origin(), keep_.origin()};
  }

 private:
  AxisTable<EdgePoint<Real>> points_;
  AxisTable<Real> decay_;
  AxisTable<Real> feed_;
  AxisTable<Real> direct_;
  AxisTable<Real> keep_;
};

}  // namespace stencilsim::rules
