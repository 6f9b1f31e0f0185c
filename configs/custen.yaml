# Spinodal decomposition on a million cells: the case on which the Cahn-Hilliard solver of cuSten is timed.
# It is slow without a GPU. Compare time.method=rkc and time.method=etdrk4.
model: cahn-hilliard
grid: {size: 16 * pi, cells: 1024}

kappa: 0.01
initial: {value: 0, noise: 0.1}

snapshots: {times: [10]}
time: {end: 10}
