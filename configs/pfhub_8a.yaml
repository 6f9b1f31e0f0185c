# PFHub benchmark 8a: a round seed in an undercooled melt grows if it is over the critical radius, and else dissolves.
# The benchmark has three runs: stencilsim sweep pfhub_8a.yaml share=0.99,1,1.01
model: equations
params:
  share: 1.01                   # the seed's radius over the critical one
  drive: sqrt(2) / 30           # how far the solid's energy lies under the melt's
  tension: 1 / (3 * sqrt(2))
  critical: tension / drive     # 5, by classical nucleation theory
grid: {size: 100, spacing: 0.125, center: [0, 0]}   # at 0.25, the seed with share=1 wrongly grows
boundary: no-flux

energy: grad2(phi) / 2 + phi^2 * (1 - phi)^2 - drive * phi^3 * (10 - 15 * phi + 6 * phi^2)
fields:
  phi:   # 1 in the solid, and 0 in the melt
    relaxes: 1
    initial: (1 - tanh((hypot(x, y) - share * critical) / sqrt(2))) / 2

monitors:
  - {type: energy, every: 2}
  - {type: values, of: {solid_fraction: mean(phi)}, every: 2}
snapshots: {count: 11}
time: {end: 200}
