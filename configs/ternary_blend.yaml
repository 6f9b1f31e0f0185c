# A blend of three liquids separates into three phases, each rich in one of them.
# a, b and c are their volume fractions. Try chi_ab=5, at which c creeps in between the other two.
model: equations
params: {mean_a: 1 / 3, mean_b: 1 / 3, chi: 3.5, chi_ab: chi, kappa: 5}
grid: {cells: 128, spacing: 1}

let:
  c: 1 - a - b
energy: >-
  a * log(a) + b * log(b) + c * log(c) + chi_ab * a * b + chi * (a + b) * c
  + kappa / 2 * (grad2(a) + grad2(b) + grad2(c))

# With this matrix of mobilities, all three liquids diffuse alike, although c is not a field.
fields:
  a:
    conserved: {a: a * (1 - a), b: -a * b}
    initial: {value: mean_a, noise: 0.05}
  b:
    conserved: {a: -a * b, b: b * (1 - b)}
    initial: {value: mean_b, noise: 0.05}

monitors:
  - {type: energy}
  - {name: purity, type: values, of: {a: maximum(a), b: maximum(b), c: maximum(c)}}
  - {type: coarsening, field: a, log: {from: 100, count: 21}}
snapshots: {log: {from: 100, count: 21}, fields: [a, b, c]}
time: {end: 5000}
