# Where a thin-film solar cell absorbs the light. In absorption.csv, the column `silicon` is the fraction that
# makes a current, and `oxide` and `silver` are lost; what remains is in reflection.csv. Try thickness=150nm.
# The grid is a thin periodic strip, so this is 1D. A wider one could hold a texture that traps the light.
model: fdtd
params:
  thickness: 300 nm   # of the absorber
  coating: 70 nm      # a quarter wave in the green
  spacing: 4 nm
  width: 2 * spacing
grid: {size: [width, thickness + 700 nm], spacing: spacing, origin: [0, -300 nm]}
boundary: {x: periodic, y: pml}
pml: {cells: 20}

materials:
  # One resonance stands for amorphous silicon. For real work, give a `table` of measured values.
  silicon: {epsilon: 2, lorentz: [{strength: 10, frequency: 850 THz, damping: 130 THz}]}
  # The transparent contact has free carriers.
  oxide: {epsilon: 3.9, drude: [{frequency: 420 THz, damping: 25 THz}]}
  silver: {library: Ag}
geometry:
  - {shape: rectangle, min: [-inf, -150 nm], max: [inf, 0], material: silver}
  - {shape: rectangle, min: [-inf, 0], max: [inf, thickness], material: silicon}
  - {shape: rectangle, min: [-inf, thickness], max: [inf, thickness + coating], material: oxide}

sources:
  - type: plane-wave
    from: [0, thickness + 200 nm]
    to: [width, thickness + 200 nm]
    direction: -y
    waveform: {type: gaussian, wavelength: 600 nm, bandwidth: 500 THz}

monitors:
  - {type: absorption, wavelengths: &band {from: 450 nm, to: 900 nm, count: 46}, relative_to: source}
  # Behind the source there is only what comes back.
  - {name: reflection, type: flux, from: [0, thickness + 260 nm], to: [width, thickness + 260 nm], wavelengths: *band, relative_to: source}

snapshots: none
time: {end: 2 ps, decay: 1e-8}
