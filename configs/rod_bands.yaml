# The TM bands of a square lattice of dielectric rods. Each run excites one cell at one wave vector, and lists
# its resonances; the sweep collects them into a band diagram. No wave travels between f = 0.322 and 0.443.
model: fdtd
units: normalized
params:
  resolution: 32
  k: 1   # along the edge of the zone: 0 is Gamma, 1 is X, 2 is M, and 3 is Gamma again
sweep: {k: {from: 0, to: 3, count: 31}}
grid: {size: 1, spacing: 1 / resolution, center: [0, 0]}
boundary: periodic
# The wave vector is in cycles per length, so the zone ends at 0.5.
bloch: ["min(k, 1, 3 - k) / 2", "max(0, min(k - 1, 3 - k)) / 2"]

materials:
  alumina: {epsilon: 8.9}
geometry:
  - {shape: circle, center: [0, 0], radius: 0.2, material: alumina}

# Source and monitor lie off the axes of symmetry, where some mode would have a node.
sources:
  - {type: point, position: [0.137, -0.061], waveform: {type: gaussian, frequency: 0.4, bandwidth: 1.5}}
monitors:
  - {type: resonances, position: [-0.083, 0.149], band: [0.02, 0.75]}

snapshots: none
time: {end: 400}
