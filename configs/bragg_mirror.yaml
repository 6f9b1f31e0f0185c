# A Bragg mirror for 1.55 um: pairs of quarter-wave layers. The grid is a thin periodic strip, so this is 1D.
# At 1.55 um it reflects tanh(pairs * log(high / low))^2 of the power.
model: fdtd
params:
  design: 1.55 um
  high: 2.3
  low: 1.45
  pairs: 4
  spacing: 5 nm
  thin: design / (4 * high)
  period: thin + design / (4 * low)
grid: {size: [pairs * period + 2 um, 2 * spacing], spacing: spacing, origin: [-1 um, 0]}
boundary: {x: pml, y: periodic}
pml: {thickness: 0.3 um}

materials:
  titania: {index: high}
  silica: {index: low}
geometry:
  # The layers need not fit the cells: smoothing takes care of their true thickness.
  - {shape: rectangle, min: [0, -inf], max: [pairs * period, inf], material: silica}
  - {shape: rectangle, min: [0, -inf], max: [thin, inf], material: titania, repeat: {count: [pairs, 1], step: [period, 0]}}

sources:
  - {type: line, from: [-0.6 um, 0], to: [-0.6 um, 2 * spacing], waveform: {type: gaussian, wavelength: design, bandwidth: 300 THz}}

monitors:
  - type: transmission
    input: {from: [-0.3 um, 0], to: [-0.3 um, 2 * spacing]}
    output: {from: [pairs * period + 0.3 um, 0], to: [pairs * period + 0.3 um, 2 * spacing]}
    wavelengths: {from: 1.05 um, to: 2.55 um, count: 151}

snapshots: none
time: {end: 5 ps, decay: 1e-10}
