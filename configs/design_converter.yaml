# Inverse design of a mode converter, which turns a silicon guide's even mode into its odd one.
# Run it with: stencilsim optimize design_converter.yaml. The benchmark is that of Schubert et al., ACS Photonics 9, 2327 (2022).
# It asks for -0.5 dB of transmission and -20 dB of reflection at six wavelengths, on pixels of 10 nm: set pixel=10nm for that.
model: fdtd
params: {pixel: 20 nm, feature: 80 nm}
grid: {size: [3.6 um, 2.96 um], spacing: pixel, center: [0, 0]}
pml: {thickness: 0.28 um}
materials:
  oxide: {index: 1.5}
  silicon: {index: 3.5}
background: oxide
geometry:
  - {shape: rectangle, center: [0, 0], size: [inf, 400 nm], material: silicon}

design:
  min: [-0.8 um, -0.8 um]
  max: [0.8 um, 0.8 um]
  materials: [oxide, silicon]
  feature: feature
  maximize: out.forward - 10 * in.backward   # at the worst wavelength; a reflection counts ten times a loss

sources:
  - type: mode
    from: [-1.44 um, -0.72 um]
    to: [-1.44 um, 0.72 um]
    direction: +x
    waveform: {type: gaussian, wavelength: 1280 nm, bandwidth: 100 THz}
monitors:
  - name: in
    type: port
    from: [-1.32 um, -0.72 um]
    to: [-1.32 um, 0.72 um]
    wavelengths: &six [1265 nm, 1270 nm, 1275 nm, 1285 nm, 1290 nm, 1295 nm]
    relative_to: in
  - {name: out, type: port, from: [1.32 um, -0.72 um], to: [1.32 um, 0.72 um], orders: 1, wavelengths: *six, relative_to: in}
snapshots: none
time: {end: 1.5 ps, decay: 1e-6}
