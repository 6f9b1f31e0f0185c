#pragma once

#include <functional>

#include "solver/case/schema.hpp"
#include "solver/case/value.hpp"

namespace stencilsim::fdtd {

/// w(t). It is 0 before it starts.
using Waveform = std::function<double(double)>;

schema::Key waveform_key();

/// `light_speed` turns a wavelength into a frequency.
Waveform read_waveform(const Value& waveform, double light_speed);

}  // namespace stencilsim::fdtd
