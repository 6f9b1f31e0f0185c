# A chemical reaction stops Ostwald ripening, so drops settle at one size.
# Their material c is made in the solvent, and decays inside them. In droplets.csv the count levels off.
# A faster turnover makes the drops smaller. With turnover=0 they ripen, as in ostwald_ripening.yaml.
model: equations
params:
  turnover: 0.005   # the sum of the forward and the backward rate constant
  balance: 0.3      # the c at which the two reactions cancel
grid: {cells: 160, spacing: 1}

energy: c^2 * (1 - c)^2 + 1.25 * grad2(c)
fields:
  c:
    conserved: 1
    rate: turnover * (balance - c)
    initial: {value: 0.35, noise: 0.05}   # inside the spinodal, so that drops form at once

monitors:
  - {type: droplets, threshold: 0.5, log: {from: 200, count: 41}}
  - {type: values, of: {material: mean(c)}}
snapshots: {log: {from: 100, count: 21}}
time: {end: 30000}
