// How far a sequence of readings still is from its limit.
#pragma once

#include <complex>
#include <span>

namespace stencilsim::fdtd {

/// What a few gauges show at one time and frequency.
using Reading = std::span<const std::complex<double>>;

double length_of(Reading reading);
double distance_between(Reading a, Reading b);

/// The distance from the last of three or more equally spaced readings to their limit. It is exact for one
/// damped or undamped wave, on a frequency or beside it, and of the right size for several.
double tail_after(std::span<const Reading> readings);

/// The distance from any reading to the limit of three equally spaced ones.
double distance_to_limit(Reading from, std::span<const Reading, 3> readings);

}  // namespace stencilsim::fdtd
