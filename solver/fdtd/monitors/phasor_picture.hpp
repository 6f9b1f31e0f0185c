#pragma once

#include "solver/fdtd/monitors/map_phasors.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::fdtd {

/// Pictures a field map's real part and magnitude: of each field if there is one frequency, else of the first
/// field at the first, middle and last. Only the leader gets panels.
pictures::Figure phasor_picture(const std::string& title, const Study& study, WaveModel& model,
                                const Window& window, const std::vector<Quantity>& fields,
                                const Frequencies& frequencies, MapPhasors& phasors);

}  // namespace stencilsim::fdtd
