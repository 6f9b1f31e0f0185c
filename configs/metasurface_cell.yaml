# One cell of a metasurface: a ridge of titania on silica, lit from the substrate. The wider the ridge, the
# more it delays the light. The sweep's s21.csv is the table that a lens is designed from: forward_phase
# against width, with the transmitted power in forward.
model: fdtd
params:
  width: 120 nm
  period: 300 nm
  height: 600 nm
  spacing: 5 nm
sweep: {width: {from: 20 nm, to: 260 nm, step: 20 nm}}
grid: {size: [period, height + 1.6 um], spacing: spacing, origin: [-period / 2, -0.8 um]}
boundary: {x: periodic, y: pml}
pml: {thickness: 0.3 um}

materials:
  silica: {index: 1.457}
  titania: {index: 2.4}
geometry:
  - {shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: silica}
  - {shape: rectangle, min: [-width / 2, 0], max: [width / 2, height], material: titania}

sources:
  - type: plane-wave
    from: [-period / 2, -0.4 um]
    to: [period / 2, -0.4 um]
    direction: +y
    waveform: {type: gaussian, wavelength: 660 nm, bandwidth: 100 THz}

# The period is below the wavelength, so only order 0 travels.
monitors:
  - {name: s11, type: port, from: [-period / 2, -0.2 um], to: [period / 2, -0.2 um], wavelengths: [660 nm], relative_to: s11}
  - {name: s21, type: port, from: [-period / 2, height + 0.2 um], to: [period / 2, height + 0.2 um], wavelengths: [660 nm], relative_to: s11}

snapshots: none
time: {end: 5 ps, decay: 1e-8}
