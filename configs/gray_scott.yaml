# The Gray-Scott reaction makes spots that grow and divide until they fill the box.
# v turns u into more of itself, while u is fed and both are drained. droplets.csv counts the spots.
# Try feed=0.029 kill=0.057 for a maze.
model: equations
params: {feed: 0.03, kill: 0.062, diffusivity_u: 0.2, diffusivity_v: 0.1}
grid: {size: 200, spacing: 0.8, center: [0, 0]}

let:
  reaction: u * v^2
  patch: hypot(x, y) < 6
fields:
  v:
    rate: diffusivity_v * lap(v) + reaction - (feed + kill) * v
    initial: 0.25 * patch
  u:
    rate: diffusivity_u * lap(u) - reaction + feed * (1 - u)
    initial: {value: 1 - 0.5 * patch, noise: 0.02}   # the noise breaks the patch's symmetry

monitors:
  - {type: droplets, field: v, threshold: 0.2}
  - {type: values, of: {u: mean(u), v: mean(v)}}
snapshots: {count: 21}
time: {end: 10000}
