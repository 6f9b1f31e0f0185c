# A thread breaks into drops, since a ripple that is longer than its circumference lowers its area.
# Try waves=4: that ripple is too short, and fades. In 2D, a stripe is stable against every ripple.
model: cahn-hilliard
params: {radius: 4, length: 80, waves: 2}
grid: {size: [25, 25, length], spacing: 0.625, center: [0, 0, 0]}
boundary: {x: no-flux, y: no-flux, z: periodic}

kappa: 1
initial:   # both phases lie 0.06 higher, where they are in balance with the thread's curvature
  value: 0.06 + tanh((radius * (1 + 0.1 * cos(2 * pi * waves * z / length)) - sqrt(x^2 + y^2)) / sqrt(2))

monitors:
  - {type: energy}
  - {type: droplets}
  - {type: profile, along: z, count: 11}

snapshots: {count: 21}
time: {end: 600}
