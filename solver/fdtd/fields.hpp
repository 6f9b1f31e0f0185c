#pragma once

#include <memory>
#include <optional>
#include <span>

#include "kernels/core/device.hpp"
#include "kernels/core/fault.hpp"
#include "solver/fdtd/setup.hpp"

namespace stencilsim::fdtd {

/// The fields on a device, in whichever precision.
class Fields {
 public:
  virtual ~Fields() = default;

  /// The steps of one launch.
  [[nodiscard]] virtual int depth() const = 0;
  /// The most steps of one advance.
  [[nodiscard]] virtual int max_steps() const = 0;

  /// `signals` and `taps` have a row for each step. With `to_observe`, pack() and energy() may follow.
  virtual std::optional<Fault> advance(int steps, std::span<const double> signals, std::span<double> taps,
                                       bool to_observe) = 0;

  /// At the points and the time of the main field.
  virtual void pack(const Component& component, const Window& window, std::byte* out) = 0;
  /// Outside the absorber.
  virtual double energy() = 0;
};

std::unique_ptr<Fields> make_tm_fields(const Setup& setup, Precision precision, Device& device);

}  // namespace stencilsim::fdtd
