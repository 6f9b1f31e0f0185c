#pragma once

#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/stepping/study.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::fdtd {

/// Pictures a field map's real part and magnitude: of each field if there is one frequency, else of the first
/// field at the first, middle and last. `phasors` is laid out as [field][real or imaginary][frequency][point
/// in this rank's rows]. Only the leader gets panels.
pictures::Figure phasor_picture(const std::string& title, const Study& study, WaveModel& model,
                                const Window& window, const std::vector<Quantity>& fields,
                                const Frequencies& frequencies, std::span<const std::byte> phasors);

}  // namespace stencilsim::fdtd
