# A radar trace over a metal pipe in patchy soil with a rough surface. Both are fractals, and clutter the pipe's echo.
# For a B-scan, in which the pipe is a hyperbola, move the antennas along the surface:
#   stencilsim sweep configs/rough_soil.yaml antenna=60mm:500mm:10mm -o out/rough_b_scan
# Another `seed` gives another ground of the same kind, and `roughness=0 patchiness=0` a flat and uniform one.
model: fdtd
params:
  antenna: 280 mm
  depth: 180 mm       # of the pipe's centre, below the mean surface at y = 0
  roughness: 4 mm     # the standard deviation of the surface's height
  patchiness: 0.1     # and that of the soil's permittivity, relative to its mean
  seed: 1
  spacing: 2 mm
grid: {size: [600 mm, 360 mm], origin: [0, -280 mm], spacing: spacing}

materials:
  # Wet patches are both denser and lossier, so the two formulas share one field. exp() keeps them positive.
  soil:
    epsilon: 6 * exp(patchiness * fractal(x, y, 150 mm, 1.5, seed))
    conductivity: 5 mS/m * exp(4 * patchiness * fractal(x, y, 150 mm, 1.5, seed))
geometry:
  # Along a line, a fractal is a rough profile.
  - {shape: formula, inside: "y < roughness * fractal(x, 0, 200 mm, 1.3, seed + 1000)", material: soil}
  - {shape: circle, center: [300 mm, -depth], radius: 20 mm, material: pec}

sources:
  # A current of 1 A along the pipe, 20 mm above the ground.
  - {type: point, position: [antenna, 20 mm], waveform: {type: ricker, frequency: 1 GHz}}

monitors:
  - {name: receiver, type: probe, position: [antenna + 40 mm, 20 mm]}

snapshots: {count: 41}
time: {end: 7 ns}
