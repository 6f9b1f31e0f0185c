# The colour of a gold film: it passes green light best. The grid is a thin periodic strip, so this is 1D.
model: fdtd
params: {thickness: 20 nm, spacing: 5 nm}
grid: {size: [600 nm, 2 * spacing], spacing: spacing, origin: [-300 nm, 0]}
boundary: {x: pml, y: periodic}

materials:
  gold: {library: Au}
geometry:
  # The film need not fit the cells, and may be far thinner than one. Try thickness=1nm.
  - {shape: rectangle, min: [0, -inf], max: [thickness, inf], material: gold}

sources:
  - {type: line, from: [-150 nm, 0], to: [-150 nm, 2 * spacing], waveform: {type: gaussian, wavelength: 550 nm, bandwidth: 600 THz}}

monitors:
  - type: transmission
    input: {from: [-100 nm, 0], to: [-100 nm, 2 * spacing]}
    output: {from: [150 nm, 0], to: [150 nm, 2 * spacing]}
    wavelengths: {from: 400 nm, to: 800 nm, count: 41}

snapshots: none
time: {end: 1 ps, decay: 1e-9}
