# The plasmon of a metal wire 50 nm thick. Light whose E lies across the wire (TE) is scattered and absorbed
# most near 310 nm, where the metal's permittivity is close to -1.
model: fdtd
polarization: te
params: {spacing: 0.5 nm, radius: 25 nm}
grid: {size: 140 nm, spacing: spacing, center: [0, 0]}
pml: {thickness: 30 nm}

materials:
  # A simple model of a lossy, silver-like metal.
  metal: {epsilon: 4, drude: [{frequency: 9 eV, damping: 0.5 eV}]}
geometry:
  - {shape: circle, center: [0, 0], radius: radius, material: metal}

sources:
  - type: plane-wave
    min: [-32 nm, -32 nm]
    max: [32 nm, 32 nm]
    waveform: {type: gaussian, wavelength: 330 nm, bandwidth: 2000 THz}

monitors:
  - {type: scattering, wavelengths: {from: 250 nm, to: 450 nm, count: 41}}

snapshots: {count: 21, fields: [hz, ex, ey]}
time: {end: 30 fs}
