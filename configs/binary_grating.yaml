# Light meets a glass grating at 20 degrees. reflected.csv (backward) and transmitted.csv (forward) hold the
# fraction of the power in each diffraction order. Try polarization=te, or angle=0.
model: fdtd
params:
  wavelength: 633 nm
  angle: 20
  period: 1.2 um
  height: 0.6 um
  spacing: 10 nm
grid: {size: [height + 3 um, period], spacing: spacing, origin: [-1.6 um, 0]}
boundary: {x: pml, y: periodic}
# The phase along the grating sets the angle. At another wavelength the same phase is another angle.
bloch: [0, sin(radians(angle)) / wavelength]
# Steep orders need a thick absorber.
pml: {thickness: 0.8 um}

materials:
  glass: {index: 1.5}
geometry:
  - {shape: rectangle, min: [height, -inf], max: [inf, inf], material: glass}
  - {shape: rectangle, min: [0, 0], max: [height, period / 2], material: glass}

sources:
  # The pulse is narrow, to stay clear of the wavelengths at which an order is grazing.
  - type: plane-wave
    from: [-0.6 um, 0]
    to: [-0.6 um, period]
    direction: +x
    waveform: {type: gaussian, wavelength: wavelength, bandwidth: 40 THz}

monitors:
  - name: reflected
    type: port
    from: [-0.4 um, 0]
    to: [-0.4 um, period]
    wavelengths: [wavelength]
    orders: [-2, -1, 0, 1]
    relative_to: reflected   # divides by the wave that comes in through this same port
  - name: transmitted
    type: port
    from: [height + 0.3 um, 0]
    to: [height + 0.3 um, period]
    wavelengths: [wavelength]
    orders: [-3, -2, -1, 0, 1, 2]
    relative_to: reflected

snapshots: none
time: {end: 2 ps, decay: 1e-8}
