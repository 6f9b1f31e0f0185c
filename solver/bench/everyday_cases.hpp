// Cases like those that people run, with their sources and monitors. Each has a size of its own.
#pragma once

#include <array>

namespace stencilsim::bench {

struct EverydayCase {
  const char* name;
  int side;
  /// It lacks what all share: the model, the param n for the side, the time and the snapshots.
  const char* yaml;
};

inline constexpr std::array everyday_cases{
    EverydayCase{"ring", 1200, R"(
polarization: te
grid: {cells: n, spacing: 12.5 nm, center: [0, 0]}
pml: {cells: 40}
materials: {core: {index: 2.85}, cladding: {index: 1.444}}
background: cladding
geometry:
  - {shape: ring, center: [0, 0], radii: [4.775 um, 5.225 um], material: core}
  - {shape: rectangle, min: [-inf, -5.825 um], max: [inf, -5.375 um], material: core, repeat: {count: [1, 2], step: [0, 11.2 um]}}
sources:
  - {type: mode, from: [-6.5 um, 4.6 um], to: [-6.5 um, 6.6 um], direction: +x, waveform: {type: gaussian, wavelength: 1550 nm, bandwidth: 40 THz}}
monitors:
  - {name: in, type: port, from: [-6 um, 4.6 um], to: [-6 um, 6.6 um], wavelengths: &c-band {from: 1500 nm, to: 1600 nm, count: 201}}
  - {name: through, type: port, from: [6 um, 4.6 um], to: [6 um, 6.6 um], wavelengths: *c-band}
  - {name: drop, type: port, from: [-6 um, -6.6 um], to: [-6 um, -4.6 um], wavelengths: *c-band}
)"},
    EverydayCase{"crystal", 1408, R"(
units: normalized
polarization: te
grid: {cells: n, spacing: 1 / 32, center: [0, 0]}
pml: {cells: 32}
materials: {membrane: {index: 2.8}}
background: membrane
geometry:
  - {shape: circle, center: [-19, -11 * sqrt(3)], radius: 0.3, material: vacuum, repeat: {count: [39, 23], step: [1, sqrt(3)]}}
  - {shape: circle, center: [-18.5, -10.5 * sqrt(3)], radius: 0.3, material: vacuum, repeat: {count: [38, 22], step: [1, sqrt(3)]}}
  - {shape: ellipse, center: [0, 0], radii: [1.5, 0.6], material: membrane}
sources: [{type: point, component: ey, position: [0.1, 0], waveform: {type: gaussian, frequency: 0.28, bandwidth: 0.1}}]
monitors: [{type: probe, position: [0.3, 0.1]}]
)"},
    EverydayCase{"dimer", 704, R"(
polarization: te
grid: {cells: n, spacing: 0.5 nm, center: [0, 0]}
pml: {cells: 32}
materials: {metal: {library: Au}}
geometry:
  - {shape: circle, center: [-52 nm, 0], radius: 50 nm, material: metal}
  - {shape: circle, center: [52 nm, 0], radius: 50 nm, material: metal}
sources:
  - {type: plane-wave, min: [-128 nm, -80 nm], max: [128 nm, 80 nm], angle: 90, waveform: {type: gaussian, wavelength: 550 nm, bandwidth: 800 THz}}
monitors:
  - {type: scattering, wavelengths: {from: 400 nm, to: 800 nm, count: 81}}
  - {type: field-map, fields: [ex, ey], min: [-120 nm, -70 nm], max: [120 nm, 70 nm], wavelengths: [550 nm, 600 nm]}
)"},
    EverydayCase{"radar", 1408, R"(
grid: {cells: n, spacing: 2 mm}
materials:
  clay: {epsilon: 6 + sin(7 * x) * sin(10 * y), conductivity: 0.01, debye: [{strength: 3, time: 500 ps}]}
geometry:
  - {shape: formula, inside: y < 2.4 + 0.02 * cos(12 * x), material: clay}
  - {shape: circle, center: [0.2, 2], radius: 12 mm, material: pec, repeat: {count: [9, 1], step: [0.3, 0]}}
sources: [{type: point, position: [1, 2.45], waveform: {type: ricker, frequency: 900 MHz}}]
monitors: [{type: probe, position: [1.1, 2.45]}]
)"},
    EverydayCase{"lens", 3072, R"(
grid: {cells: n, spacing: 12.5 nm, origin: [-19.2 um, -2 um]}
pml: {cells: 32}
materials: {glass: {index: 1.46}, pillar: {index: 2.4}}
geometry:
  - {shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: glass}
  - shape: formula
    inside: abs(y - 0.3 um) < 0.3 um and abs(x) < 18 um and mod(x, 0.3 um) < 40 nm + 200 nm * mod(-hypot(x, 25 um) / 660 nm, 1)
    material: pillar
sources: [{type: line, from: [-18 um, -1 um], to: [18 um, -1 um], waveform: {type: gaussian, wavelength: 660 nm, bandwidth: 150 THz}}]
monitors: [{type: field-map, min: [-8 um, 10 um], max: [8 um, 35 um], wavelengths: {from: 620 nm, to: 700 nm, count: 5}}]
)"},
};

}  // namespace stencilsim::bench
