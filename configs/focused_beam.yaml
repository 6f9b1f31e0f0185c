# A Gaussian beam comes to a focus of one wavelength's radius, and spreads again. phasors.xdmf shows it, and
# flux.csv has its power. Try angle=20, or polarization=te.
model: fdtd
units: normalized
params: {resolution: 20, waist: 1, angle: 0}
grid: {size: [16, 18], spacing: 1 / resolution, center: [0, 0]}
pml: {thickness: 1}

sources:
  # The line must be long enough for the beam as it is there, far from its focus.
  - type: beam
    from: [-6, -8]
    to: [-6, 8]
    focus: [0, 0]
    waist: waist
    angle: angle
    waveform: {type: gaussian, wavelength: 1, bandwidth: 0.5}

monitors:
  - {name: phasors, type: field-map, min: [-7, -8], max: [7, 8], wavelengths: [1]}
  - {type: flux, from: [0, -8], to: [0, 8], wavelengths: [1]}

snapshots: {every: 2}
time: {end: 200, decay: 1e-8}
