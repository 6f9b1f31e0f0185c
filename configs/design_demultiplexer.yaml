# Inverse design of a demultiplexer, which sends 1310 nm into one guide and 1550 nm into another.
# Run it with: stencilsim optimize design_demultiplexer.yaml. Compare upper.csv with lower.csv.
model: fdtd
params: {pixel: 20 nm, feature: 120 nm}
grid: {size: [4.4 um, 4 um], spacing: pixel, center: [0, 0]}
pml: {thickness: 0.36 um}
materials:
  oxide: {index: 1.5}
  silicon: {index: 3.5}
background: oxide
geometry:
  - {shape: rectangle, min: [-inf, -200 nm], max: [0, 200 nm], material: silicon}
  - {shape: rectangle, min: [0, 520 nm], max: [inf, 920 nm], material: silicon}
  - {shape: rectangle, min: [0, -920 nm], max: [inf, -520 nm], material: silicon}

design:
  min: [-1.2 um, -1.2 um]
  max: [1.2 um, 1.2 um]
  materials: [oxide, silicon]
  feature: feature
  maximize: "upper.wavelength < 1430 nm ? upper.forward : lower.forward"

sources:
  - type: mode
    from: [-1.72 um, -0.8 um]
    to: [-1.72 um, 0.8 um]
    direction: +x
    waveform: {type: gaussian, wavelength: 1420 nm, bandwidth: 100 THz}
monitors:
  - {name: in, type: port, from: [-1.56 um, -0.8 um], to: [-1.56 um, 0.8 um], wavelengths: &bands [1300 nm, 1320 nm, 1540 nm, 1560 nm], relative_to: in}
  - {name: upper, type: port, from: [1.56 um, 0], to: [1.56 um, 1.52 um], wavelengths: *bands, relative_to: in}
  - {name: lower, type: port, from: [1.56 um, -1.52 um], to: [1.56 um, 0], wavelengths: *bands, relative_to: in}
snapshots: none
time: {end: 2 ps, decay: 1e-6}
