# Spinodal decomposition: a quenched mixture separates into two phases, c = -1 and c = 1, which then coarsen.
# Try mean=0.4 for drops in place of a labyrinth.
model: cahn-hilliard
params: {mean: 0}
grid: {cells: 256, spacing: 0.625}
boundary: periodic

kappa: 1   # an interface is 3.1 * sqrt(kappa) wide, which is 5 cells
initial: {value: mean, noise: 0.1}
seed: 1

monitors:
  - {type: energy, log: {from: 1, count: 61}}

# The pattern grows as the cube root of time, so frames are spaced geometrically.
snapshots: {log: {from: 5, count: 31}}
time: {end: 2000}   # the step adapts by itself
