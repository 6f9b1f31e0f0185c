# PFHub benchmark 7a: a source makes a wavy Allen-Cahn front an exact solution, so values.csv holds the true error.
# To see it fall as the square of the spacing: stencilsim sweep pfhub_7a.yaml grid.spacing=0.01,0.005,0.0025
model: equations
params: {kappa: 0.0004, A1: 0.0075, B1: 8 * pi, A2: 0.03, B2: 22 * pi, C2: 0.0625 * pi}
grid: {size: [1, 0.5], spacing: 0.005}
boundary: {x: periodic, y: no-flux}   # no-flux makes walls, on which eta then has its own values

let:
  # The front's height, and its derivatives by t, by x, and twice by x.
  height: 0.25 + A1 * t * sin(B1 * x) + A2 * sin(B2 * x + C2 * t)
  speed: A1 * sin(B1 * x) + A2 * C2 * cos(B2 * x + C2 * t)
  slope: A1 * B1 * t * cos(B1 * x) + A2 * B2 * cos(B2 * x + C2 * t)
  bend: -A1 * B1^2 * t * sin(B1 * x) - A2 * B2^2 * sin(B2 * x + C2 * t)
  profile: tanh((y - height) / sqrt(2 * kappa))
  exact: (1 - profile) / 2
  # What is left over when `exact` is put into the equation.
  source: (1 - profile^2) / 2 * ((speed - kappa * bend) / sqrt(2 * kappa) - profile * slope^2)
  error: eta - exact
energy: eta^2 * (1 - eta)^2 + kappa / 2 * grad2(eta)

fields:
  eta:
    relaxes: 1
    rate: source
    boundary: {y: [{value: 1}, {value: 0}]}
    initial: exact

monitors:
  - {type: values, of: {l2_error: sqrt(integral(error^2))}, every: 1}
snapshots: {every: 1, fields: [eta, error]}
time: {end: 8, tolerance: 1e-6}   # so that the error is the grid's alone
