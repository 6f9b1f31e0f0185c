# A round electrode particle is charged with lithium at a constant current, and a full shell closes in on an empty core.
# c is the share of its sites that are filled. In values.csv, the voltage stays near 0 while both phases are present.
# Energies are in kT per site, and the voltage is in kT/e. Below omega=2 there is one phase, and no such plateau.
model: equations
params:
  radius: 20
  omega: 3          # the heat of mixing
  kappa: 2
  wetting: 0.5      # how much the surface prefers the full phase. Without it, that can start as islands
  current: 0.001    # lithium per time and length of surface. Too much overfills the surface, which ends the run
  start: 0.05       # the mean of c, at the start and at the end
  finish: 0.85
grid: {size: 2 * radius + 2, spacing: 0.5, center: [0, 0]}
domain:
  - {shape: circle, center: [0, 0], radius: radius}

let:
  rim: hypot(x, y) > radius - 1
energy: c * log(c) + (1 - c) * log(1 - c) + omega * c * (1 - c) + kappa / 2 * grad2(c)
wall_energy: -wetting * c^2 * (3 - 2 * c)
fields:
  c:
    conserved: c * (1 - c)   # a hop needs a filled site and an empty one
    boundary: {domain: {flux: current}}
    initial: start

monitors:
  - type: values
    of:
      filling: mean(c)
      voltage: -integral(rim * mu(c)) / integral(rim)
      emptiest: minimum(c)
      fullest: maximum(c)
snapshots: {count: 21}
time:
  end: (finish - start) * radius / (2 * current)
