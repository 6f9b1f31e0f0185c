# Spinodal decomposition in 3D: each of the two phases forms one network, through the other.
# In ParaView, open fields.xdmf and add a Contour at c = 0. Try mean=0.4, where one network breaks into drops.
model: cahn-hilliard
params: {mean: 0}
grid: {cells: [96, 96, 96], spacing: 0.65}   # three numbers make a grid 3D

kappa: 1
initial: {value: mean, noise: 0.1}
seed: 1

monitors:
  - {type: energy, log: {from: 1, count: 31}}
  - {type: coarsening, log: {from: 20, count: 11}}   # the interface is an area
  - {type: droplets, log: {from: 20, count: 11}}     # a network counts as one drop

snapshots: {log: {from: 20, count: 11}}
time: {end: 200}
