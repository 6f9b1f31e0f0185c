#pragma once

#include <functional>
#include <span>

#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/stepping/study.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::fdtd {

/// The phasors of some fields at the points of a window, of which each rank has some rows.
struct PhasorPlanes {
  Window window;
  Rows own_rows;
  /// Those at a frequency, as [field][real or imaginary][point in this rank's rows]. They last until the next
  /// call.
  std::function<std::span<const std::byte>(std::size_t frequency)> at;
  /// Says where some of the window's points lie, and what lies there.
  std::function<pictures::Sketch(const Window&)> sketch;
};

/// Pictures a map's real part and magnitude: of each field if there is one frequency, else of the first
/// field at the first, middle and last. Only the leader gets panels.
pictures::Figure phasor_picture(const std::string& title, const OutputSpec& spec, WaveModel& model,
                                const std::vector<Quantity>& fields, const Frequencies& frequencies,
                                const PhasorPlanes& phasors);

}  // namespace stencilsim::fdtd
