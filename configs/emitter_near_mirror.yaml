# A line current above a mirror emits more or less than it would alone, as its echo returns in or out of
# phase. ldos.csv holds that ratio, the Purcell factor. For a perfect mirror it is 1 - J0(4 pi height / wavelength).
# Try geometry.0.material=silver, or polarization=te sources.0.component=ey.
model: fdtd
params:
  height: 300 nm
  spacing: 10 nm
grid: {size: [3 um, 1.7 um], spacing: spacing, origin: [-1.5 um, -0.2 um]}
boundary: {x: pml, y: [pec, pml]}
pml: {thickness: 0.4 um}

materials:
  silver: {library: Ag}
geometry:
  - {shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: pec}

sources:
  - {type: point, position: [0, height], waveform: {type: gaussian, wavelength: 600 nm, bandwidth: 600 THz}}
monitors:
  - {type: ldos, wavelengths: {from: 400 nm, to: 1000 nm, count: 61}}

snapshots: none
time: {end: 1 ps, decay: 1e-10}
