# PFHub benchmark 2a: Ostwald ripening of four kinds of precipitate, which share one solute, in a periodic square.
# It is defined by Jokisaari et al., Computational Materials Science 126 (2017). Compare energy.csv.
# The precipitates have formed by t = 100. To follow their ripening, set time.end=1e4, preferably on a GPU.
model: equations
params: {mobility: 5, relaxation: 5, kappa: 3, overlap: 5}
grid: {size: 200, spacing: 1}

let:
  h: sum(eta^3 * (6 * eta^2 - 15 * eta + 10))   # 0 in the matrix, and 1 in a precipitate
  wells: sum(eta^2 * (1 - eta)^2)
  pairs: sum(eta^2)^2 - sum(eta^4)              # the sum of eta_i^2 eta_j^2 over i != j
  kind: sum(i * eta)                            # shows all four in one picture
energy: >-
  2 * (c - 0.3)^2 * (1 - h) + 2 * (0.7 - c)^2 * h + wells + overlap * pairs
  + kappa / 2 * (grad2(c) + sum(grad2(eta)))

fields:
  c:
    conserved: mobility
    initial: >-
      0.5 + 0.05 * (cos(0.105 * x) * cos(0.11 * y)
      + (cos(0.13 * x) * cos(0.087 * y))^2
      + cos(0.025 * x - 0.15 * y) * cos(0.07 * x - 0.02 * y))
  eta:
    count: 4
    relaxes: relaxation
    initial: >-
      0.1 * (cos(0.01 * i * x - 4) * cos((0.007 + 0.01 * i) * y)
      + cos((0.11 + 0.01 * i) * x) * cos((0.11 + 0.01 * i) * y)
      + 1.5 * (cos((0.046 + 0.001 * i) * x + (0.0405 + 0.001 * i) * y)
      * cos((0.031 + 0.001 * i) * x - (0.004 + 0.001 * i) * y))^2)^2

monitors:
  - {type: energy, log: {from: 0.1, count: 61}}
  - {type: values, of: {precipitated: mean(h), solute: mean(c)}, count: 21}
snapshots: {log: {from: 1, count: 11}, fields: [c, eta, kind]}
time: {end: 100}
