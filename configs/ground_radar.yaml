# A radar trace over a metal pipe in dry sand. receiver.png shows the direct wave, and then the pipe's echo.
# For a B-scan, in which the pipe is a hyperbola, move the antennas along the surface:
#   stencilsim sweep configs/ground_radar.yaml antenna=20mm:240mm:5mm -o out/b_scan
model: fdtd
params: {antenna: 130 mm, depth: 120 mm, radius: 15 mm, surface: 220 mm, spacing: 1 mm}
grid: {size: [300 mm, 280 mm], spacing: spacing}

materials:
  sand: {epsilon: 6, conductivity: 1 mS/m}
geometry:
  - {shape: rectangle, min: [-inf, -inf], max: [inf, surface], material: sand}
  - {shape: circle, center: [150 mm, surface - depth], radius: radius, material: pec}

sources:
  # A current of 1 A along the pipe.
  - {type: point, position: [antenna, surface], waveform: {type: ricker, frequency: 1.5 GHz}}

monitors:
  - {name: receiver, type: probe, position: [antenna + 40 mm, surface]}

snapshots: {count: 41}
time: {end: 4 ns}
