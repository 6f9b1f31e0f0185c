# How much light gets around a sharp corner of a waveguide, and how much comes back.
# The program first runs the straight guide, which it makes from the cross-section at the input.
model: fdtd
units: normalized
params: {resolution: 20, width: 1}
grid: {size: [16, 32], spacing: 1 / resolution, center: [0, 0]}
pml: {thickness: 1}

materials:
  core: {epsilon: 12}
geometry:
  # Both arms run into the absorber.
  - {shape: rectangle, min: [-inf, -11.5 - width / 2], max: [3.5 + width / 2, -11.5 + width / 2], material: core}
  - {shape: rectangle, min: [3.5 - width / 2, -11.5 - width / 2], max: [3.5 + width / 2, inf], material: core}

sources:
  # A sheet of current across the core. For a pure mode, use type: mode with direction: +x and a longer line.
  - type: line
    from: [-7, -11.5 - width / 2]
    to: [-7, -11.5 + width / 2]
    waveform: {type: gaussian, frequency: 0.15, bandwidth: 0.1}

monitors:
  - type: transmission
    input: {from: [-6.5, -12.5], to: [-6.5, -10.5]}
    output: {from: [2.5, 14.5], to: [4.5, 14.5]}
    frequencies: {from: 0.1, to: 0.2, count: 21}

snapshots: {every: 10}
time: {end: 1000, decay: 1e-8}   # each run stops once its spectrum has converged
