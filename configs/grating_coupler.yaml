# A grating couples the beam of a fibre into a silicon guide. In efficiency.csv, `forward` is the fraction of
# the beam's power that arrives in the guide's mode; most of the rest is in substrate.csv. Try tilt=12, or box=1.7um.
model: fdtd
params:
  spacing: 20 nm
  period: 620 nm
  etch: 70 nm
  film: 220 nm
  box: 2 um        # the buried oxide, whose thickness sets the phase of the substrate's echo
  tilt: 8          # of the fibre, in degrees from the normal
grid: {size: [21.6 um, 4.8 um], spacing: spacing, origin: [-14.4 um, -3 um]}
pml: {thickness: 0.48 um}

materials:
  silicon: {index: 3.476}
  silica: {index: 1.444}
background: silica
geometry:
  - {shape: rectangle, min: [-inf, -inf], max: [inf, -box], material: silicon}
  - {shape: rectangle, min: [-inf, 0], max: [inf, film], material: silicon}
  # The trenches. A width that depends on i would apodise the grating.
  - shape: rectangle
    min: [-period / 2, film - etch]
    max: [0, film]
    material: silica
    repeat: {count: [20, 1], step: [-period, 0]}

sources:
  # The mode of a standard fibre is nearly a Gaussian, 10.4 um across.
  - type: beam
    from: [-13.8 um, 1 um]
    to: [5.8 um, 1 um]
    focus: [-4 um, film]
    waist: 5.2 um
    angle: tilt - 90
    waveform: {type: gaussian, wavelength: 1.55 um, bandwidth: 60 THz}

monitors:
  - name: efficiency
    type: port
    from: [6.2 um, -1 um]
    to: [6.2 um, 1.2 um]
    wavelengths: &band {from: 1.5 um, to: 1.6 um, count: 21}
    relative_to: source
  # This power flows toward -y, and so is negative.
  - {name: substrate, type: flux, from: [-13.8 um, -2.3 um], to: [6.6 um, -2.3 um], wavelengths: *band, relative_to: source}
  # The index of the guide, from which the period follows.
  - {name: guide, type: modes, from: [3 um, -1 um], to: [3 um, 1.2 um], wavelengths: *band}

snapshots: {every: 20 fs}
time: {end: 3 ps, decay: 1e-6}
