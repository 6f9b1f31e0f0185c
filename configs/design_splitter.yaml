# Inverse design of a splitter, which shares a guide's light evenly between two others.
# Run it with: stencilsim optimize design_splitter.yaml. The mirror makes the arms equal, so one port measures both.
model: fdtd
params: {pixel: 20 nm, feature: 100 nm}
grid: {size: [3.6 um, 3.6 um], spacing: pixel, center: [0, 0]}
pml: {thickness: 0.32 um}
materials:
  oxide: {index: 1.5}
  silicon: {index: 3.5}
background: oxide
geometry:
  - {shape: rectangle, min: [-inf, -200 nm], max: [0, 200 nm], material: silicon}
  - {shape: rectangle, min: [0, 400 nm], max: [inf, 800 nm], material: silicon}
  - {shape: rectangle, min: [0, -800 nm], max: [inf, -400 nm], material: silicon}

design:
  min: [-0.8 um, -0.92 um]
  max: [0.8 um, 0.92 um]
  materials: [oxide, silicon]
  feature: feature
  symmetry: y
  maximize: 2 * upper.forward - 5 * in.backward

sources:
  - type: mode
    from: [-1.36 um, -0.72 um]
    to: [-1.36 um, 0.72 um]
    direction: +x
    waveform: {type: gaussian, wavelength: 1280 nm, bandwidth: 100 THz}
monitors:
  - {name: in, type: port, from: [-1.2 um, -0.72 um], to: [-1.2 um, 0.72 um], wavelengths: &band [1250 nm, 1280 nm, 1310 nm], relative_to: in}
  - {name: upper, type: port, from: [1.2 um, 0], to: [1.2 um, 1.32 um], wavelengths: *band, relative_to: in}
snapshots: none
time: {end: 1.5 ps, decay: 1e-6}
