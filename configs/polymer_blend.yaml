# A blend of two polymers demixes; c is the volume fraction of the first. Chains of N segments each mix below
# chi = 2/N. The peak in structure-factor.csv is the ring that a scattering experiment sees, and it moves inward.
model: cahn-hilliard
params: {fraction: 0.5, n: 100, chi: 0.03}
grid: {cells: 256, spacing: 2.5}   # in segment lengths

free_energy: {type: flory-huggins, chi: chi, lengths: [n, n]}
kappa: 0.5
mobility: n * c * (1 - c)   # nothing moves where one polymer is alone
initial: {value: fraction, noise: 0.02}

monitors:
  - {type: energy}
  - {type: structure-factor, log: {from: 1000, count: 9}}
  - {type: coarsening, log: {from: 1000, count: 41}}
snapshots: {log: {from: 1000, count: 21}}
time: {end: 1e5}
