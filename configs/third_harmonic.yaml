# Third-harmonic generation in fused silica, from a steady wave of 1550 nm.
# harmonic.csv has the power at the pump and at 517 nm, as fractions of the pump's. The two waves drift out of
# phase, so the harmonic rises and falls with the length, as sin^2: sweep length=2um:30um:2um for these Maker fringes.
model: fdtd
params:
  pump: 1550 nm
  field: 1e9     # in V/m, which is 190 GW/cm^2
  length: 10 um  # of the nonlinear glass
  spacing: 4 nm  # the grid's own dispersion has to be far below that of the glass
grid: {size: [length + 2 um, spacing], spacing: spacing}
boundary: {x: pml, y: periodic}
pml: {cells: 40}
materials:
  glass: {library: SiO2}  # around it, so that nothing is reflected
  nonlinear: {library: SiO2, chi3: 2e-22}  # in m^2/V^2
background: glass
geometry:
  - {shape: rectangle, min: [1 um, -inf], max: [1 um + length, inf], material: nonlinear}
sources:
  - {type: plane-wave, from: [0.5 um, 0], to: [0.5 um, spacing], direction: +x, amplitude: field,
     waveform: {type: sine, wavelength: pump, ramp: 6}}
monitors:
  - {name: harmonic, type: flux, from: [length + 1.5 um, 0], to: [length + 1.5 um, spacing],
     wavelengths: [pump, pump / 3], relative_to: source}
snapshots: none
time: {end: 160 fs + length * 10 fs / 1 um}  # the second half of the run has to be steady
