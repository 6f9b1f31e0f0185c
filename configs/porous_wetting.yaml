# A liquid is drawn into a bed of grains that it wets.
# Try angle=135, at which the bed keeps it out.
model: cahn-hilliard
params: {angle: 45, pitch: 16}
grid: {size: [pitch, pitch, 3.2 * pitch], spacing: 0.64}
boundary: {x: periodic, y: periodic, z: no-flux}

domain:   # two layers of grains, each on a square lattice. Blocks without material are neither stored nor stepped
  - shape: sphere
    center: [pitch / 2, pitch / 2, 1.5 * pitch]
    radius: 0.42 * pitch
    repeat: {count: [1, 1, 2], step: pitch}
    subtract: true
contact_angle: {domain: angle}

kappa: 1
initial:   # the liquid reaches the first grain's equator
  value: -tanh((z - 1.5 * pitch) / sqrt(2))

monitors:
  - {type: energy}
  - {type: profile, along: z, count: 6}
  - {type: values, of: {in_the_bed: integral((c > 0) * (z > 1.5 * pitch))}}

snapshots: {count: 21}
time: {end: 1000}
