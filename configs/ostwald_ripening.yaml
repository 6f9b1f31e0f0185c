# Ostwald ripening: small drops dissolve and large ones grow. In droplets.csv, the cube of mean_radius rises
# in proportion to time, which is the t^(1/3) law of Lifshitz, Slyozov and Wagner, and the count falls as t^(-2/3).
model: cahn-hilliard
grid: {cells: 512, spacing: 0.625}

kappa: 1
initial: {value: -0.4, noise: 0.1}   # the drops will cover about 30 % of the area

monitors:
  - {type: droplets, log: {from: 200, count: 41}}
snapshots: {log: {from: 100, count: 21}}
time: {end: 20000}
