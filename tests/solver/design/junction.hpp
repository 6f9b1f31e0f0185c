#pragma once

#include <string>

namespace stencilsim {

/// A design across the upper edge of a guide. The param `shift` moves its density along cos(5x − 9y).
inline const std::string junction = R"(model: fdtd
units: normalized
precision: float64
params: {shift: 0}
grid: {size: [4, 3.2], spacing: 0.1, center: [0, 0]}
pml: {thickness: 0.8}
materials:
  core: {epsilon: 3}
  thin: {epsilon: 1.5, conductivity: 0.1}
  dense: {epsilon: 4, conductivity: 0.5}
geometry: [{shape: rectangle, min: [-9, -0.3], max: [9, 0.3], material: core}]
design:
  min: [-0.4, -0.1]
  max: [0.3, 0.5]
  materials: [thin, dense]
  initial: 0.5 + 0.3 * sin(7 * x + 3 * y) + shift * cos(5 * x - 9 * y)
  maximize: out.forward - 3 * in.backward
sources: [{type: mode, from: [-1.1, -1.3], to: [-1.1, 1.3], direction: +x, waveform: {type: gaussian, frequency: 0.5, bandwidth: 0.4}}]
monitors:
  - {name: in, type: port, from: [-0.8, -1.3], to: [-0.8, 1.3], frequencies: &band [0.48, 0.5, 0.55], relative_to: in}
  - {name: out, type: port, from: [0.9, -1.3], to: [0.9, 1.3], frequencies: *band, relative_to: in}
  - {name: spot, type: phasor, position: [0.13, 0.27], frequencies: *band}
  - {name: box, type: flux, min: [-0.63, -0.5], max: [0.55, 0.7], frequencies: *band}
snapshots: none
time: {end: 100}
)";

}  // namespace stencilsim
