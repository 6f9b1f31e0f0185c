// Waveforms that the user writes. Their frequency and their end are measured from their values.
#pragma once

#include "solver/fdtd/sources/waveform.hpp"

namespace stencilsim::fdtd {

Waveform read_formula_waveform(const Value& keys, const Space& space);
Waveform read_sampled_waveform(const Value& keys, const Space& space);

/// The band of a `formula` or a `samples` waveform.
std::optional<Band> read_own_band(const Value& keys, const Vacuum& vacuum, double cell_time);

}  // namespace stencilsim::fdtd
