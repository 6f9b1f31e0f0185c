# Three crystals grow from seeds in an undercooled liquid, and meet in grain boundaries.
# In this phase-field crystal, each peak of the density psi is an atom. The rows of its hexagonal lattice
# lie 2 pi apart, so structure-factor.csv peaks at k = 1.
model: equations
params:
  undercooling: 0.25
  density: 0.28
  tilt: radians(20)   # between one seed and the next
  side: 160
grid: {size: side, spacing: 0.8, center: [0, 0]}

let:
  # Each seed lies in its own third of the box, and has its own axes p and q.
  third: floor(1.5 * (1 + atan2(y, x) / pi))
  bearing: 2 * pi * (third - 1) / 3
  seeded: hypot(x - side / 4 * cos(bearing), y - side / 4 * sin(bearing)) < 12
  p: x * cos(third * tilt) + y * sin(third * tilt)
  q: y * cos(third * tilt) - x * sin(third * tilt)
  lattice: cos(q) + 2 * cos(sqrt(3) / 2 * p) * cos(q / 2)
energy: (psi + lap(psi))^2 / 2 - undercooling * psi^2 / 2 + psi^4 / 4

fields:
  psi:
    conserved: 1
    initial: -density + 0.2 * seeded * lattice

monitors:
  - {type: energy}
  - {type: structure-factor, count: 1}
  - {type: values, of: {amplitude: sqrt(mean((psi - mean(psi))^2))}}
snapshots: {count: 11}
time: {end: 400}
