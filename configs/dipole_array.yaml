# Four line currents, half a wavelength apart. Each starts a little later than the last, which steers the beam.
# far-field.png shows the pattern, in watts per metre and radian.
model: fdtd
params:
  f0: 1 GHz
  pitch: c0 / f0 / 2
  steer: 60              # degrees from +x
  lag: pitch * cos(radians(steer)) / c0
  spacing: 5 mm
grid: {size: [900 mm, 400 mm], spacing: spacing, center: [0, 0]}

sources:
  - {type: point, position: [-1.5 * pitch, 0], waveform: &pulse {type: gaussian, frequency: f0, delay: 2 ns - 1.5 * lag}}
  - {type: point, position: [-0.5 * pitch, 0], waveform: {<<: *pulse, delay: 2 ns - 0.5 * lag}}
  - {type: point, position: [0.5 * pitch, 0], waveform: {<<: *pulse, delay: 2 ns + 0.5 * lag}}
  - {type: point, position: [1.5 * pitch, 0], waveform: {<<: *pulse, delay: 2 ns + 1.5 * lag}}

monitors:
  - {type: far-field, min: [-300 mm, -80 mm], max: [300 mm, 80 mm], frequencies: [f0]}
  - {type: flux, min: [-300 mm, -80 mm], max: [300 mm, 80 mm], frequencies: [f0]}   # the pattern's integral
  - {name: waves, type: field-map, frequencies: [f0]}   # waves.png shows the steady field around them

snapshots: {count: 31}
time: {end: 20 ns}
