# Inverse design of a thin lens that brings red, green and blue light to one focus, in TE.
# Run it with: stencilsim optimize design_metalens.yaml. The plane wave has an E of 1, so focus.csv holds the gain in intensity.
model: fdtd
polarization: te
params: {pixel: 20 nm, feature: 80 nm}
grid: {size: [5.6 um, 3.6 um], spacing: pixel, origin: [-2.8 um, -0.8 um]}
pml: {thickness: 0.32 um}
materials:
  glass: {index: 1.45}
  titania: {index: 2.4}
geometry:
  - {shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: glass}

design:
  min: [-2 um, 0]
  max: [2 um, 0.6 um]
  materials: [vacuum, titania]
  feature: feature
  symmetry: x
  maximize: focus.intensity   # of the weakest colour

sources:
  # A sheet of current 2n/Z0 sends an E of 1 each way.
  - {type: line, component: ex, from: [-2.8 um, -0.32 um], to: [2.8 um, -0.32 um], amplitude: 2 * 1.45 / 376.73,
     waveform: {type: gaussian, wavelength: 540 nm, bandwidth: 400 THz}}
monitors:
  - {name: focus, type: phasor, position: [0, 2 um], field: ex, wavelengths: &colours [450 nm, 550 nm, 650 nm]}
  - {name: light, type: field-map, fields: [ex], wavelengths: *colours}
snapshots: none
time: {end: 0.5 ps, decay: 1e-6}
