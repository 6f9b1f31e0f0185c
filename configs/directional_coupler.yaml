# The S-parameters of a directional coupler, read from a layout. Light enters the upper guide on the left;
# through.csv and cross.csv say how it leaves on the right: at 1.55 um, half in each guide.
# Beside the layout lies directional_coupler.py, which draws it.
model: fdtd
params:
  spacing: 20 nm
  arm: 1.25 um     # the height of the upper guide's ends
  reach: 1.1 um    # how far a port's line extends to either side of its guide
grid: {size: [14 um, 6 um], spacing: spacing, center: [0, 0]}
pml: {thickness: 0.6 um}

materials:
  silicon: {index: 2.85}   # in 2D, the effective index of the silicon film
  silica: {index: 1.444}
background: silica
geometry:
  # The guides run on through the absorber.
  - {shape: gds, file: directional_coupler.gds, layer: 1, material: silicon}

sources:
  - type: mode
    from: [-6 um, arm - reach]
    to: [-6 um, arm + reach]
    direction: +x
    waveform: {type: gaussian, wavelength: 1.55 um, bandwidth: 60 THz}

monitors:
  # The backward power at the input is the reflection.
  - name: input
    type: port
    from: [-5.5 um, arm - reach]
    to: [-5.5 um, arm + reach]
    wavelengths: &band {from: 1.5 um, to: 1.6 um, count: 21}
    relative_to: input
  - {name: through, type: port, from: [5.5 um, arm - reach], to: [5.5 um, arm + reach], wavelengths: *band, relative_to: input}
  - {name: cross, type: port, from: [5.5 um, -arm - reach], to: [5.5 um, -arm + reach], wavelengths: *band, relative_to: input}

snapshots: {every: 20 fs}
time: {end: 2 ps, decay: 1e-7}
