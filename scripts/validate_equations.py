#!/usr/bin/env python3
"""Prints the table of typed equations in docs/validation.md. It needs numpy, scipy and h5py.

scripts/validate_equations.py build/stencilsim [GROUP ...] [--device NAME]

The group pfhub_3 runs only with --device cuda.
"""

from __future__ import annotations

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.special import i0, i1, k0, k1
from validate_cahn_hilliard import Array, Program, Rows, Run, error_of, listed, print_table, within


def values(schedule: str, **formulas: str) -> str:
    """The override that leaves one monitor, which writes values.csv."""
    columns = ", ".join(f'{name}: "{formula}"' for name, formula in formulas.items())
    return f"monitors=[{{type: values, {schedule}, of: {{{columns}}}}}]"


def figures(numbers: Array | list[float], form: str) -> str:
    return listed([format(number, form) for number in numbers])


def pfhub_2(program: Program) -> Rows:
    # By a separate solver of the five-point problem, whose runs at tolerances of 1e-6 and 3e-8 agree to 1e-5.
    separate = {0.1: 4212.29, 1: 3491.02, 5: 2717.41, 10: 1998.38}
    table = program.example("pfhub_2a", "time.end=10", f"monitors=[{{type: energy, times: {list(separate)}}}]").table("energy")
    yield ("free energy of PFHub 2a at t = 0.1, 1, 5 and 10", "a separate solver, on the same grid",
           within([error_of(table["free_energy"], list(separate.values()))]))  # fmt: skip
    run, converged = program.example("pfhub_2a"), program.example("pfhub_2a", "time.tolerance=1e-6")
    error = error_of(run.table("energy")["free_energy"], converged.table("energy")["free_energy"])
    yield "free energy of PFHub 2a up to t = 100", "a run at a tolerance of 1e-6", f"{within([error])}, in {run.evaluations:,} evaluations"
    solute = run.table("values")["solute"]
    yield "solute in PFHub 2a", "its initial value", f"within {error_of(solute, solute[0]):.0e} of it"


def pfhub_3(program: Program) -> Rows:
    run = program.example("pfhub_3a")
    table, energy = run.table("values"), run.table("energy")["free_energy"]
    # The uploads are those of MOOSE and AMPE. The separate solver's figures are extrapolated to a spacing of 0.
    for name, uploads, separate, found in (("tip position", "283", "275.3", f"{table['tip'][-1]:.1f}"),
                                           ("solid fraction", "0.01876", "0.01784", f"{table['solid_fraction'][-1]:.5f}"),
                                           ("fall of the energy", "145,860", "138,550", f"{energy[0] - energy[-1]:,.0f}")):  # fmt: skip
        yield f"{name} of PFHub 3a at t = 1500", f"{uploads} in PFHub's uploads, and {separate} by a separate solver", found
    yield "heat in PFHub 3a", "its initial value", f"within {error_of(table['heat'], table['heat'][0]):.0e} of it"


def dendrite(program: Program) -> Rows:
    small = ["undercooling=0.55", "diffusivity=4", "radius=5", "grid.size=60", "time.end=60"]
    tips = [program.example("pfhub_3a", *small, f"grid.spacing={spacing}").table("values")["tip"][-1] for spacing in (0.8, 0.4, 0.2)]
    yield ("tip position at t = 60 of a small `pfhub_3a`, with an undercooling of 0.55 and D = 4, at spacings of 0.8, 0.4 and 0.2",
           "35.35, by a separate solver, extrapolated to a spacing of 0", figures(tips, ".2f"))  # fmt: skip


def pfhub_7(program: Program) -> Rows:
    errors = np.array([program.example("pfhub_7a", f"grid.spacing={spacing}").table("values")["l2_error"][-1]
                       for spacing in (0.01, 0.005, 0.0025)])  # fmt: skip
    yield ("L² error of PFHub 7a at t = 8, at spacings of 0.01, 0.005 and 0.0025", "the manufactured solution",
           f"{figures(errors, '.2e')}: orders of {figures(np.log2(errors[:-1] / errors[1:]), '.2f')}")  # fmt: skip


def radial_solid_fraction(share: float, end: float) -> float:
    """That of PFHub 8a, from the equation of a round seed on rings 0.025 wide."""
    width = 0.025
    faces = np.arange(0, 30, width)
    r = faces[1:] - width / 2

    def rate(_: float, phi: Array) -> Array:
        flux = faces * np.diff(phi, prepend=phi[0], append=phi[-1]) / width
        return np.asarray(np.diff(flux) / (r * width) + phi * (1 - phi) * (4 * phi - 2 + np.sqrt(2) * phi * (1 - phi)))

    start = (1 - np.tanh((r - 5 * share) / np.sqrt(2))) / 2
    phi = solve_ivp(rate, (0, end), start, "LSODA", [end], lband=1, uband=1, rtol=1e-9, atol=1e-11).y[:, 0]
    return float(np.sum(2 * np.pi * r * width * phi) / 100**2)


def pfhub_8(program: Program) -> Rows:
    for share, end in ((0.99, 40), (1, 100), (1.01, 200)):
        found = [program.example("pfhub_8a", f"share={share}", f"grid={{size: 50, spacing: {spacing}}}", f"time.end={end}")
                 .table("values")["solid_fraction"][-1] for spacing in (0.25, 0.125)]  # fmt: skip
        yield (f"solid fraction of PFHub 8a at t = {end}, with `share={share}`, at spacings of 0.25 and 0.125",
               f"{radial_solid_fraction(share, end):.5f}, by the radial equation", figures(found, ".5f"))  # fmt: skip


def blend(program: Program) -> Rows:
    # A phase has the fractions p, q and q, and each liquid has the same potential in all three phases.
    rich = brentq(lambda p: np.log(2 * p / (1 - p)) - 3.5 * (3 * p - 1) / 2, 0.6, 0.99, xtol=1e-15)
    table = program.example("ternary_blend", "grid.cells=[120, 4]", "fields.a.initial=0.1 + 0.7 * (x < 40)",
                            "fields.b.initial=0.1 + 0.7 * (x > 80)", "time.end=20000").table("purity")  # fmt: skip
    yield ("compositions of three layers of `ternary_blend`", f"{rich:.5f}, by the common tangent plane",
           f"within {max(abs(table[name][-1] - rich) for name in 'abc'):.0e}")  # fmt: skip


def sharp_drop_radius(turnover: float, balance: float, area: float) -> float:
    """The radius at which a drop of active_droplets, in a round cell of this area, takes in as much as decays in it."""
    reach, tension = np.sqrt(2 / turnover), np.sqrt(5) / 6
    wall = np.sqrt(area / np.pi) / reach

    def gain(radius: float) -> float:
        z, shift = radius / reach, tension / (2 * radius)
        outside = (k1(z) * i1(wall) - i1(z) * k1(wall)) / (k0(z) * i1(wall) + i0(z) * k1(wall))
        return float((balance - shift) * outside - (1 + shift - balance) * i1(z) / i0(z))

    return float(brentq(gain, 6, wall * reach))


def drops(program: Program) -> Rows:
    exact, found = [], []
    for turnover, side in ((4e-4, 48), (1e-4, 96)):
        run = program.example("active_droplets", f"turnover={turnover}", "balance=0.15", f"grid={{size: {side}, spacing: 0.75}}",
                              "boundary=no-flux", f"fields.c.initial=hypot(x, y) < {side / 3}", f"time.end={6 / turnover}",
                              values("count: 1", radius="sqrt(4 * integral(c > 0.5) / pi)"))  # fmt: skip
        exact.append(sharp_drop_radius(turnover, 0.15, 4 * side**2))
        found.append(run.table("values")["radius"][-1])
    yield ("stationary radius of one drop of `active_droplets`, at turnovers of 4e-4 and 1e-4",
           f"{figures(exact, '.2f')}, for a sharp interface", figures(found, ".2f"))  # fmt: skip
    table = program.example("active_droplets", "time.end=1000").table("values")
    error = error_of(table["material"], 0.3 + 0.05 * np.exp(-0.005 * table["time"]))
    yield "mean of c in `active_droplets`", "its exponential approach to `balance`", f"within {error:.0e} of it"


def battery(program: Program) -> Rows:
    table = program.example("battery_particle", values("count: 21", lithium="integral(c)")).table("values")
    yield ("lithium that enters `battery_particle`, whose radius is 40 cells", "current × circumference × time",
           within([error_of(table["lithium"][1:] - table["lithium"][0], 0.001 * 40 * np.pi * table["time"][1:])]))  # fmt: skip
    table = program.example("battery_particle", "omega=0", "kappa=0", "wall_energy=0", "finish=0.2",
                            values("count: 1", spread="sqrt(mean((c - mean(c))^2))")).table("values")  # fmt: skip
    yield ("standard deviation of c in that particle, as an ideal solution", "JR/(√48·D), from the parabola of Fick's law",
           within([error_of(table["spread"], 0.001 * 20 / np.sqrt(48))]))  # fmt: skip


def gray_scott(program: Program) -> Rows:
    # With equal diffusivities and kill = 0, u + v stays 1, and v obeys Nagumo's equation with the roots 0, low and high.
    low, high = np.sort(np.roots([1, -1, 0.09]))
    errors = []
    for spacing in (0.2, 0.1):
        table = program.example("gray_scott", "kill=0", "feed=0.09", "diffusivity_u=0.1", f"grid={{size: [80, 0.8], spacing: {spacing}}}",
                                "boundary=no-flux", f"fields.v.initial={high} * (x < 5)", f"fields.u.initial=1 - {high} * (x < 5)",
                                "time.end=400", values("times: [100, 400]", front=f"80 * mean(v) / {high}")).table("values")  # fmt: skip
        errors.append(error_of(np.diff(table["front"]) / 300, np.sqrt(0.1 / 2) * (high - 2 * low)))
    yield ("speed of a front in `gray_scott`, with equal diffusivities and `kill=0`, at spacings of 0.2 and 0.1",
           "Nagumo's exact front", within(errors))  # fmt: skip


def crystal(program: Program) -> Rows:
    table = program.example("phase_field_crystal").table("structure-factor")
    peak = table[table["s"] > 0.1 * table["s"].max()]
    yield ("wavenumber of the lattice in `phase_field_crystal`",
           f"{2 / 0.8 * np.arcsin(0.8 / 2):.3f} along an axis, where the five-point Laplacian gives k² = 1",
           f"{np.average(peak['k'], weights=peak['s']):.3f}")  # fmt: skip
    errors = []
    for undercooling, density in ((0.25, 0.28), (0.04, 0.11)):
        table = program.example("phase_field_crystal", f"undercooling={undercooling}", f"density={density}", "tilt=0", "time.end=500",
                                "grid={size: [4 * pi / sqrt(3), 4 * pi], cells: [18, 32]}", "let.seeded=1").table("values")  # fmt: skip
        one_mode = 0.8 * (density + np.sqrt(15 * undercooling - 36 * density**2) / 3) * np.sqrt(3 / 8)
        errors.append(error_of(table["amplitude"][-1], one_mode))
    yield "amplitude of a perfect crystal, at undercoolings of 0.25 and 0.04", "the one-mode approximation", within(errors)


def run_typed(program: Program, **keys: object) -> Run:
    return program.run_keys({"model": "equations", "boundary": "no-flux", "snapshots": "none"} | keys)


def spheres(program: Program) -> Rows:
    radius, flux = 8, 0.1
    table = run_typed(program, grid={"size": [20, 20, 20], "spacing": 0.5, "center": [0, 0, 0]}, time={"end": 30},
                      domain=[{"shape": "sphere", "center": [0, 0, 0], "radius": radius}],
                      fields={"u": {"rate": "lap(u)", "boundary": {"domain": {"flux": flux}}}},
                      monitors=[{"type": "values", "count": 1, "of": {"total": "integral(u)", "spread": "sqrt(mean((u - mean(u))^2))"}}],
                      ).table("values")  # fmt: skip
    yield ("solute that enters a ball, whose radius is 16 cells", "flux × area × time",
           within([error_of(table["total"], flux * 4 * np.pi * radius**2 * 30)]))  # fmt: skip
    yield ("standard deviation of the solute in that ball", "√(3/175)·JR/D, from the parabola of Fick's law",
           within([error_of(table["spread"], np.sqrt(3 / 175) * flux * radius)]))  # fmt: skip
    # The grid holds an eighth of the sphere.
    table = run_typed(program, grid={"size": [16, 16, 16], "spacing": 0.4}, time={"end": 20}, energy="(phi^2 - 1)^2 / 4 + grad2(phi) / 2",
                      fields={"phi": {"relaxes": 1, "initial": "tanh((12 - hypot(x, y, z)) / sqrt(2))"}},
                      monitors=[{"type": "values", "every": 5, "of": {"volume": "8 * integral(phi > 0)"}}]).table("values")  # fmt: skip
    yield ("radius of an Allen-Cahn sphere that shrinks from 30 cells to 20", "R² = R₀² − 4t",
           within([error_of(np.cbrt(3 * table["volume"] / (4 * np.pi)), np.sqrt(12**2 - 4 * table["time"]))]))  # fmt: skip


if __name__ == "__main__":
    print_table(__doc__, pfhub_2, pfhub_3, dendrite, pfhub_7, pfhub_8, blend, drops, battery, gray_scott, crystal, spheres,
                only_on_cuda=("pfhub_3",))  # fmt: skip
