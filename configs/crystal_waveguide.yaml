# A waveguide in a photonic crystal: one row is missing from a square lattice of rods.
# The lattice has a TM band gap from about 0.29 to 0.42, so light at 0.35 can only follow the empty row.
# Try frequency=0.2: below the gap it spreads through the whole crystal.
model: fdtd
units: normalized   # lengths in lattice constants a, frequencies in c/a
params: {frequency: 0.35, radius: 0.2, resolution: 20}
grid: {size: [26, 15], spacing: 1 / resolution, center: [0, 0]}
pml: {thickness: 2}

materials:
  silicon: {epsilon: 11.56}
geometry:
  # Five rows above the guide, and five below.
  - {shape: circle, center: [-9, 1], radius: radius, material: silicon, repeat: {count: [19, 5], step: [1, 1]}}
  - {shape: circle, center: [-9, -1], radius: radius, material: silicon, repeat: {count: [19, 5], step: [1, -1]}}

sources:
  - type: line
    from: [-8, -0.5]
    to: [-8, 0.5]
    profile: cos(pi * y)
    waveform: {type: sine, frequency: frequency, ramp: 10}

monitors:
  - {name: guide, type: probe, position: [6, 0], every: 0.2}
  - {name: crystal, type: probe, position: [6, 4], every: 0.2}

snapshots: {count: 31}
time: {end: 150}
