# The classic first GPU demonstration: a hard sine source in the middle of 1024 x 1024 cells.
# Rings spread out, fade in a lossy block on the right, and leave through the absorber.
model: fdtd
grid: {cells: 1024, spacing: 1 um, center: [0, 0]}   # 20 cells per wavelength

materials:
  lossy: {conductivity: 100 S/m}   # the amplitude falls by 1/e in 53 um
geometry:
  - {shape: rectangle, min: [150 um, -200 um], max: [350 um, 200 um], material: lossy}

sources:
  # A hard source holds Ez at one node to the waveform, in V/m.
  - {type: point, position: [0, 0], hard: true, waveform: {type: sine, frequency: 1.5e13}}

monitors:
  # Equally far from the source: through vacuum, and through 100 um of the block.
  - {name: free, type: probe, position: [-250 um, 0]}
  - {name: damped, type: probe, position: [250 um, 0]}
  - {type: energy, count: 21}

snapshots: {count: 21}
time: {steps: 1500}
