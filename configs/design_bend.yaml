# Inverse design of a right-angle bend in a silicon guide, within a square of one wavelength.
# Run it with: stencilsim optimize design_bend.yaml. Compare out.csv with that of a plain run, which has the grey start.
model: fdtd
params: {pixel: 20 nm, feature: 100 nm}
grid: {size: 3.2 um, spacing: pixel, center: [0, 0]}
pml: {thickness: 0.32 um}
materials:
  oxide: {index: 1.5}
  silicon: {index: 3.5}
background: oxide
geometry:   # the guide comes from the west, and leaves to the south
  - {shape: rectangle, min: [-inf, -200 nm], max: [0, 200 nm], material: silicon}
  - {shape: rectangle, min: [-200 nm, -inf], max: [200 nm, 0], material: silicon}

design:
  min: [-0.64 um, -0.64 um]
  max: [0.64 um, 0.64 um]
  materials: [oxide, silicon]
  feature: feature
  symmetry: diagonal
  maximize: out.backward - 5 * in.backward   # backward is toward -x or -y

sources:
  - type: mode
    from: [-1.16 um, -0.72 um]
    to: [-1.16 um, 0.72 um]
    direction: +x
    waveform: {type: gaussian, wavelength: 1280 nm, bandwidth: 100 THz}
monitors:
  - {name: in, type: port, from: [-1 um, -0.72 um], to: [-1 um, 0.72 um], wavelengths: &band [1250 nm, 1280 nm, 1310 nm], relative_to: in}
  - {name: out, type: port, from: [-0.72 um, -1 um], to: [0.72 um, -1 um], wavelengths: *band, relative_to: in}
snapshots: none
time: {end: 1.5 ps, decay: 1e-6}
