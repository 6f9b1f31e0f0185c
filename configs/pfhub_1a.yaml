# PFHub benchmark 1a: spinodal decomposition in a periodic square, from a smooth start that all codes can share.
# It is defined by Jokisaari et al., Computational Materials Science 126 (2017). Compare energy.csv.
# Its initial field is not periodic, by that definition, so the warning about a jump is expected.
model: cahn-hilliard
grid: {size: 200, spacing: 1}
boundary: periodic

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
snapshots: {count: 21}
time: {end: 1000}
