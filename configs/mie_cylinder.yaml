# A plane wave meets a glass cylinder. scattering.csv holds its cross-sections, which the Mie series gives exactly.
# Try polarization=te.
model: fdtd
units: normalized
params: {resolution: 30}
grid: {size: 5, spacing: 1 / resolution, center: [0, 0]}
pml: {thickness: 0.5}

materials:
  glass: {index: 2}
geometry:
  - {shape: circle, center: [0, 0], radius: 1, material: glass}

sources:
  # A TF/SF box: inside is the total field, and outside only what the cylinder scatters.
  - type: plane-wave
    min: [-1.5, -1.5]
    max: [1.5, 1.5]
    waveform: {type: gaussian, frequency: 0.25, bandwidth: 0.6}

monitors:
  - {type: scattering, frequencies: {from: 0.05, to: 0.45, count: 41}}
  - {name: phasors, type: field-map, frequencies: [0.3]}   # open phasors.xdmf

snapshots: {every: 2}
time: {end: 1000, decay: 1e-9}
