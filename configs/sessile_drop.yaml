# A half disc on a wall relaxes to the circular cap that meets the wall at the contact angle.
# Try angle=135 for a drop that beads up.
model: cahn-hilliard
params: {angle: 60, radius: 20}
grid: {size: [96, 40], spacing: 0.4, origin: [-48, 0]}
boundary: no-flux
contact_angle: {y: [angle, 90]}   # the floor and the ceiling, measured through the drop

free_energy: {type: double-well, scale: 1, wells: [0, 1]}
kappa: 0.5
initial:
  value: 0
  shapes:
    - {shape: circle, center: [0, 0], radius: radius, value: 1}

monitors:
  - {type: energy}   # the free energy includes the wall's
snapshots: {log: {from: 10, count: 21}}
time: {end: 40000}
