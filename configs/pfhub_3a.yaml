# PFHub benchmark 3a: a dendrite with four arms grows into an undercooled melt.
# The model is Karma and Rappel's. By symmetry the grid holds a quarter of the crystal. Compare values.csv and energy.csv.
# Its 5.8 million cells are meant for a GPU. On a CPU, try grid.size=120 grid.spacing=0.8 time.end=200.
model: equations
params:
  undercooling: 0.3
  anisotropy: 0.05
  radius: 8   # of the seed
  diffusivity: 10
  coupling: diffusivity / 0.6267   # at this value the interface has no kinetic undercooling
grid: {size: 960, spacing: 0.4}
boundary: no-flux

let:
  a: 1 + anisotropy * cos(4 * atan2(ddy(phi), ddx(phi)))   # the interface's width, by its direction
  solid: (1 + phi) / 2
energy: >-
  a^2 * (ddx(phi)^2 + ddy(phi)^2) / 2 - phi^2 / 2 + phi^4 / 4
  + coupling * u * phi * (1 - 2 * phi^2 / 3 + phi^4 / 5)

fields:
  phi:   # 1 in the crystal, and -1 in the melt
    relaxes: 1 / a^2
    initial: tanh((radius - hypot(x, y)) / sqrt(2))
  u:     # the temperature above the melting point, which the latent heat raises
    rate: diffusivity * lap(u) + rate(phi) / 2
    initial: -undercooling

monitors:
  - {type: energy, every: 10}
  - type: values
    every: 10
    of:
      # The solid's length along the lowest row of cells, which is 2 * minimum(y) high. It resolves a fraction of a cell.
      tip: integral(solid * (y < 2 * minimum(y))) / (2 * minimum(y))
      solid_fraction: mean(solid)
      heat: mean(u - solid)   # is conserved
snapshots: {count: 6}
time: {end: 1500}
