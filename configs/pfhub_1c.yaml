# PFHub benchmark 1c: spinodal decomposition in a T. Its edge is a wall that nothing crosses.
# It is defined by Jokisaari et al., Computational Materials Science 126 (2017). Compare energy.csv.
model: cahn-hilliard
grid: {size: [100, 120], spacing: 1, origin: [-40, 0]}
domain:
  - {shape: rectangle, min: [0, 0], max: [20, 100]}
  - {shape: rectangle, min: [-40, 100], max: [60, 120]}

free_energy: {type: double-well, scale: 5, wells: [0.3, 0.7]}
kappa: 2
mobility: 5

params: {mean: 0.5, ripple: 0.01}
initial: >-
  mean + ripple * (cos(0.105 * x) * cos(0.11 * y)
  + (cos(0.13 * x) * cos(0.087 * y))^2
  + cos(0.025 * x - 0.15 * y) * cos(0.07 * x - 0.02 * y))

monitors:
  - {type: energy, every: 10}
snapshots: {count: 21}   # c is NaN outside the T
time: {end: 1000}
