# A melt of diblock copolymers (Ohta and Kawasaki). The two blocks are tied together, so the pattern stops
# coarsening at stripes of one width: see length in coarsening.csv. Near the threshold, at sigma = 1/(4 kappa),
# their period is 2 pi (kappa/sigma)^(1/4). Try mean=0.3 for a lattice of dots.
model: cahn-hilliard
params: {mean: 0, sigma: 0.05}
grid: {cells: 256, spacing: 0.625}

kappa: 1
long_range: sigma
initial: {value: mean, noise: 0.1}

monitors:
  - {type: coarsening, log: {from: 10, count: 31}}
snapshots: {log: {from: 10, count: 21}}
time: {end: 5000}
