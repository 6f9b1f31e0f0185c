# A metalens of 41 titania ridges brings a beam to a focus. The grid ends just above the ridges, and a projection
# carries the field on: open beyond.png for the whole cone, and spot.png for a cut through the focus. Try focal=25um.
model: fdtd
params:
  spacing: 20 nm
  colour: 660 nm
  focal: 12 um     # from the middle of the ridges
  period: 300 nm
  height: 720 nm
grid: {size: [15 um, 2.1 um], spacing: spacing, origin: [-7.5 um, -0.75 um]}
pml: {thickness: 0.3 um}

materials:
  silica: {index: 1.457}
  titania: {index: 2.4}
geometry:
  - {shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: silica}
  # Each ridge makes up for the way from it to the focus, but for whole wavelengths. The delay grows by one period
  # from a width of 40 nm to one of 260 nm, about as the logarithm; the example metasurface_cell measures that.
  - shape: rectangle
    center: [-20 * period, height / 2]
    size: ['260 nm / 6.5^mod((sqrt(((i - 20) * period)^2 + focal^2) - focal) / colour + 0.001, 1)', height]
    material: titania
    repeat: {count: [41, 1], step: [period, 0]}

sources:
  - type: beam
    from: [-7.1 um, -0.3 um]
    to: [7.1 um, -0.3 um]
    focus: [0, 0]
    waist: 3.8 um
    waveform: {type: gaussian, wavelength: colour, bandwidth: 50 THz}

monitors:
  - &above
    name: beyond
    type: projection
    from: [-7.2 um, height + 0.18 um]
    to: [7.2 um, height + 0.18 um]
    direction: +y
    wavelengths: [colour]
    onto: {min: [-7 um, 1 um], max: [7 um, 1.6 * focal], cells: [141, 183]}
  - <<: *above
    name: spot
    onto: {min: [-3 um, height / 2 + focal], max: [3 um, height / 2 + focal], cells: [241, 1]}

snapshots: none
time: {end: 2 ps, decay: 1e-5}
