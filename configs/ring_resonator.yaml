# The whispering-gallery modes of a silicon ring. A pulse excites them, and resonances.csv lists them.
# Exact, from Bessel functions: f = 0.11819, 0.14743 and 0.17578, with Q = 77.3, 344 and 1634.
model: fdtd
units: normalized
params: {resolution: 20}
grid: {size: 14, spacing: 1 / resolution, center: [0, 0]}
pml: {thickness: 2}

materials:
  silicon: {index: 3.4}
geometry:
  - {shape: ring, center: [0, 0], radii: [1, 2], material: silicon}

sources:
  - {type: point, position: [1.3, 0], waveform: {type: gaussian, frequency: 0.15, bandwidth: 0.1}}

monitors:
  # The fit starts once the source is off. A Q of thousands needs only a few dozen periods.
  - {type: resonances, position: [1.3, 0], band: [0.1, 0.2]}

snapshots: {count: 21}
time: {end: 600}
