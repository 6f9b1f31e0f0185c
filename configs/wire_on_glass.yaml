# A gold wire 80 nm thick lies on glass, lit from the air at 30 degrees from the normal. scattering.csv holds
# its widths, and far-field.csv shows that most of the scattered light goes into the glass.
# Try angle=35, which comes through the glass and is totally reflected.
model: fdtd
polarization: te
params: {spacing: 2 nm, radius: 40 nm, angle: 300}
grid: {size: 400 nm, spacing: spacing, center: [0, 20 nm]}
pml: {thickness: 60 nm}

materials:
  gold: {library: Au}
  glass: {index: 1.5}
geometry:
  # The glass runs through the absorber on three sides, and so has no end.
  - {shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: glass}
  - {shape: circle, center: [0, radius], radius: radius, material: gold}

sources:
  # The sides of the box cross the glass. So inside it is the wave with its reflection and refraction, and
  # outside only what the wire adds.
  - type: plane-wave
    min: [-80 nm, -50 nm]
    max: [80 nm, 110 nm]
    angle: angle
    waveform: {type: gaussian, wavelength: 550 nm}

monitors:
  - {type: scattering, wavelengths: {from: 450 nm, to: 700 nm, count: 26}}
  - {type: far-field, min: [-110 nm, -80 nm], max: [110 nm, 130 nm], wavelengths: [520 nm]}

snapshots: {count: 21}
time: {end: 100 fs, decay: 1e-8}
