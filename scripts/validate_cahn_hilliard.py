#!/usr/bin/env python3
"""Prints the Cahn-Hilliard table of docs/validation.md. It needs numpy, scipy and h5py.

scripts/validate_cahn_hilliard.py build/stencilsim [GROUP ...] [--device NAME]
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

Array = NDArray[Any]
# The quantity, what it is compared with, and the result.
Rows = Iterator[tuple[str, str, str]]

CONFIGS = Path(__file__).resolve().parents[1] / "configs"
ENERGY = [{"type": "energy", "count": 21}]
# That of the default well at κ = 1, whose interface is 3.1 wide.
TENSION = np.sqrt(8) / 3
# etdrk4 at 9.3 cells to an interface, and the spectral Laplacian at 4.7.
FINE_GRIDS = ((1 / 3, "five-point"), (2 / 3, "spectral"))


@dataclass(frozen=True)
class Run:
    folder: Path

    def table(self, name: str) -> Array:
        return np.atleast_1d(np.genfromtxt(self.folder / f"{name}.csv", delimiter=",", names=True))

    def frames(self) -> tuple[Array, Array, Array]:
        """c, indexed [frame, y, x], with x as a row and y as a column."""
        frames = []
        for path in sorted(self.folder.glob("snapshots/*.h5")):
            with h5py.File(path) as file:
                frames.append(file["c"][0])
                x, y = file["x"][:], file["y"][:]
        return np.array(frames), x, y[:, None]

    @property
    def evaluations(self) -> int:
        return int(json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))["evaluations"])


@dataclass(frozen=True)
class Program:
    path: str
    device: str
    scratch: Path

    def run(self, case: Path, *overrides: str) -> Run:
        folder = tempfile.mkdtemp(dir=self.scratch)
        command = [self.path, str(case), *overrides, "checkpoint=none", "--device", self.device, "--quiet", "-o", folder]
        # Some cases are coarse on purpose, so warnings are shown only with a failure.
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return Run(Path(folder))

    def example(self, name: str, *overrides: str) -> Run:
        return self.run(CONFIGS / f"{name}.yaml", "snapshots=none", *overrides)

    def run_keys(self, keys: dict[str, Any]) -> Run:
        case = self.scratch / "case.yaml"
        case.write_text(json.dumps(keys), encoding="utf-8")
        return self.run(case)

    def solve(self, **keys: Any) -> Run:
        """Runs these keys. By default the box is closed, κ is 1, and there is a frame at the start and at the end."""
        defaults = {"model": "cahn-hilliard", "boundary": "no-flux", "kappa": 1, "snapshots": {"count": 2}}
        return self.run_keys(defaults | keys)


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def error_of(found: Any, exact: Any) -> float:
    return float(np.max(np.abs(np.asarray(found) / exact - 1)))


def within(errors: list[float]) -> str:
    return "within " + listed([f"{100 * error:.2g} %" for error in errors])


def five_point_k2(k: Any, spacing: float) -> Any:
    """What the five-point Laplacian makes of k², along one axis."""
    return (2 * np.sin(k * spacing / 2) / spacing) ** 2


def flory_huggins(chi: float) -> dict[str, Any]:
    return {"type": "flory-huggins", "chi": chi}


def binodal(chi: float) -> float:
    """The lower phase of a symmetric Flory-Huggins blend."""
    return float(brentq(lambda c: np.log(c / (1 - c)) + chi * (1 - 2 * c), 1e-12, 0.49, xtol=1e-15))


def pfhub(program: Program) -> Rows:
    def compare(runs: list[Run], converged: list[Run]) -> str:
        energies = [[run.table("energy")["free_energy"] for run in pair] for pair in zip(runs, converged, strict=False)]
        return f"{within([error_of(*pair) for pair in energies])}, in {listed([f'{run.evaluations:,}' for run in runs])} evaluations"

    names = ["pfhub_1a", "pfhub_1b", "pfhub_1c"]
    converged = [program.example(name, "time.method=rkc", "time.tolerance=1e-7") for name in names]
    runs = [program.example(name, "time.method=rkc") for name in names]
    yield "free energy of PFHub 1a, 1b and 1c up to t = 1000, by `rkc`", "`rkc` at a tolerance of 1e-7", compare(runs, converged)
    runs += [program.example(name, "time.method=etdrk4") for name in names[:2]]
    yield "free energy of PFHub 1a and 1b, by `etdrk4`", "`rkc` at a tolerance of 1e-7", compare(runs[3:], converged)
    spectral = ["pfhub_1b", "laplacian=spectral"]
    result = compare([program.example(*spectral)], [program.example(*spectral, "time.tolerance=1e-6")])
    yield "free energy of PFHub 1b, with the `spectral` Laplacian", "a run at a tolerance of 1e-6", result
    drift = max(error_of(mass, mass[0]) for mass in (run.table("energy")["mass"] for run in runs))
    yield "mass in the PFHub cases", "its initial value", f"within {drift:.0e} of it"


def ripple_rate(run: Run, k: float, duration: float) -> float:
    frames, x, _ = run.frames()
    first, last = np.sum(frames * np.cos(k * x), axis=(1, 2))
    return float(np.log(first / last) / duration)


def ripples(program: Program) -> Rows:
    k, end = np.pi / 64, 30_000
    # The sharp interface's rate between layers 12 deep, with the first correction for the interface's width.
    exact = TENSION * k**3 / 2 / (1 / np.tanh(12 * k) - k * np.sqrt(2))
    runs = [program.solve(grid={"size": [64, 24], "spacing": spacing}, laplacian=laplacian, time={"end": end, "method": "etdrk4"},
                          initial=f"tanh((12 + cos({k} * x) - y) / sqrt(2))") for spacing, laplacian in FINE_GRIDS]  # fmt: skip
    yield ("decay rate of a long ripple up to t = 30,000: `etdrk4` at 9.3 cells to an interface, and `spectral` at 4.7",
           "the capillary rate", within([error_of(ripple_rate(run, k, end), exact) for run in runs]))  # fmt: skip

    k, errors, savings = np.pi / 48, [], []
    for chi in (3, 6):
        fast, slow = (program.solve(grid={"size": [48, 20], "cells": [16, 50]}, free_energy=flory_huggins(chi), kappa=chi,
                                    initial=f"0.5 + {0.5 - binodal(chi)} * tanh(10 + 0.6 * cos({k} * x) - y)",
                                    snapshots={"times": [200, 3000]}, time={"end": 3000, "method": method})
                      for method in ("etdrk4", "rkc"))  # fmt: skip
        errors.append(error_of(ripple_rate(fast, k, 2800), ripple_rate(slow, k, 2800)))
        savings.append(f"{slow.evaluations / fast.evaluations:.0f}")
    yield ("decay rate of a ripple in Flory-Huggins at χ = 3 and 6, by `etdrk4`", "the rate by `rkc`",
           f"{within(errors)}, in {listed(savings)} times fewer evaluations")  # fmt: skip


def drops(program: Program) -> Rows:
    def lifetime(spacing: float, laplacian: str, **time: float) -> float:
        # Samples before the drop is nearly gone would shorten the steps, and so flatter them.
        probe = {"type": "probe", "position": [1, 1], "times": list(range(41_000, 43_501, 20))}
        table = program.solve(grid={"size": [52, 26], "spacing": spacing}, laplacian=laplacian, monitors=[probe],
                              initial="1.015 - tanh((hypot(x, y) - 16) / sqrt(2)) - tanh((hypot(x - 52, y) - 16.8) / sqrt(2))",
                              time={"end": 43_500, "method": "etdrk4", **time}).table("probe")  # fmt: skip
        return float(np.min(table["time"][table["c"] < 0], initial=np.inf))

    converged = lifetime(0.5, "spectral", tolerance=1e-6)
    yield ("lifetime of the smaller of two drops: `etdrk4` at 9.3 cells to an interface, and `spectral` at 4.7",
           f"{converged:,.0f}, by `spectral` at 6.2 cells and a tolerance of 1e-6",
           within([error_of(lifetime(*grid), converged) for grid in FINE_GRIDS]))  # fmt: skip

    def elongation(initial: str) -> float:
        frames, x, y = program.solve(grid={"size": [24, 16], "spacing": 0.5}, mobility="1 - c^2", initial=initial,
                                     time={"end": 1000}).frames()  # fmt: skip
        share = np.clip(frames[-1] + 0.5, 0, 1)
        return float(np.sqrt(np.sum(share * x**2) / np.sum(share * y**2)))

    yield ("length over width at t = 1000 of a bar with sharp edges, with M = 1 − c²",
           f"{elongation('tanh(min(16 - x, 5 - y) / sqrt(2))'):.2f}, from a bar with smooth edges",
           f"{elongation('sign(min(16 - x, 5 - y))'):.2f}")  # fmt: skip


def quench(program: Program) -> Rows:
    mass = program.solve(grid={"cells": 32, "spacing": 1}, boundary="periodic", free_energy=flory_huggins(8), kappa=32,
                         precision="float32", initial={"value": 0.5, "noise": 0.01}, monitors=ENERGY,
                         time={"end": 60, "method": "rkc"}).table("energy")["mass"]  # fmt: skip
    yield "mass in float32, by `rkc`, in a quench at χ = 8", "its initial value", f"within {error_of(mass, mass[0]):.0e} of it"


def waves(program: Program) -> Rows:
    k, mean, mobility, sigma = 3 * np.pi / 16, 0.2, 2, 0.05
    keys = {"grid": {"cells": [32, 8], "spacing": 1}, "mobility": mobility, "long_range": sigma}
    k2 = five_point_k2(k, 1)
    run = program.solve(**keys, initial=f"{mean} + 1e-5 * cos({k} * x)", time={"end": 4, "step": 0.002})
    error = error_of(-ripple_rate(run, k, 4), -mobility * k2 * (3 * mean**2 - 1 + k2) - sigma)
    yield "growth rate of a faint wave, at a short fixed step", "−M·k²(f″ + κk²) − σ", f"within {error:.0e} of it"

    run = program.solve(**keys, initial=f"0.8 * cos({k} * x)", time={"end": 1e-6},
                        monitors=[{"type": name, "times": [0]} for name in ("energy", "coarsening")])  # fmt: skip
    c = run.frames()[0][0]
    energy = np.sum((c**2 - 1) ** 2 / 4 + (k2 + sigma / mobility / k2) * c**2 / 2)
    error = max(error_of(run.table("energy")["free_energy"], energy), error_of(run.table("coarsening")["length"], 2 * np.pi / k))
    yield "free energy with `long_range`, and `length`, of a cosine between walls", "their closed forms", f"within {error:.0e} of them"


def layers(program: Program) -> Rows:
    cosine = {"type": "formula", "f": "(1 + cos(pi * c)) / pi^2", "range": [-1.5, 1.5]}
    errors = []
    for well, kappa, exact in (({"type": "double-well"}, 1, TENSION), (cosine, 2, 8 * np.sqrt(2) / np.pi**2)):
        run = program.solve(grid={"size": [40, 1], "spacing": 0.25}, free_energy=well, kappa=kappa, initial="tanh(x - 20)",
                            monitors=ENERGY, time={"end": 2000})  # fmt: skip
        errors.append(error_of(run.table("energy")["free_energy"][-1], exact))
    yield ("tension of a flat interface at a spacing of 0.25: the double well at κ = 1, and f = (1 + cos πc)/π² at κ = 2",
           "√(8κ)/3 and 8√κ/π²", within(errors))  # fmt: skip

    c = program.solve(grid={"size": [48, 2], "spacing": 0.5}, free_energy=flory_huggins(2.5),
                      initial="0.5 + 0.3 * tanh((x - 24) / 2)", time={"end": 20_000}).frames()[0][-1]  # fmt: skip
    error = max(abs(c[0, 0] - binodal(2.5)), abs(1 - c[0, -1] - binodal(2.5)))
    yield "compositions of two Flory-Huggins layers at χ = 2.5", "the common tangent", f"within {error:.0e}"


def fitted_circle(run: Run, level: float, is_clear: Callable[[Array], Array]) -> tuple[float, float]:
    """The height of the centre, on x = 0, and the radius of a drop's outline. `is_clear` picks its points x + iy."""
    frames, x, y = run.frames()
    crossings = []
    for u, z in ((frames[-1] - level, x + 1j * y), (frames[-1].T - level, (x + 1j * y).T)):
        cut = u[1:] * u[:-1] < 0
        crossings.append(z[:-1][cut] - np.diff(z, axis=0)[cut] * u[:-1][cut] / np.diff(u, axis=0)[cut])
    points = np.concatenate(crossings)
    points = points[is_clear(points)]
    slope, offset = np.polyfit(points.imag, np.abs(points) ** 2, 1)
    return slope / 2, np.sqrt(offset + slope**2 / 4)


def wetting(program: Program) -> Rows:
    floor = {"domain": [{"shape": "rectangle", "min": [0, 0], "max": [30, 22]}]}
    walls: list[tuple[str, int, dict[str, Any]]] = [("a side of the grid", 0, {}), ("a domain's edge", -2, floor)]
    for place, bottom, keys in walls:
        found = []
        for angle in (60, 120):
            run = program.solve(grid={"size": [32, 24], "spacing": 0.5, "origin": [0, bottom]}, kappa=0.5, **keys,
                                free_energy={"type": "double-well", "scale": 1, "wells": [0, 1]},
                                contact_angle={"domain": angle} if keys else {"y": [angle, 90]},
                                initial="0.5 + 0.5 * tanh(13 - hypot(x, y))", time={"end": 8000})  # fmt: skip
            height, radius = fitted_circle(run, 0.5, lambda points: points.imag > 3)
            found.append(f"{np.degrees(np.arccos(-height / radius)):.1f}°")
        yield f"contact angle of a drop of radius 26 cells, on {place}", "60° and 120°", listed(found)


def post(program: Program) -> Rows:
    angles = (45, 60, 120, 135, 150)
    for spacing in (2 / 3, 1):
        found = []
        for angle in angles:
            run = program.solve(grid={"size": [32, 64], "spacing": spacing, "origin": [0, -12]}, contact_angle={"domain": angle},
                                domain=[{"shape": "circle", "center": [0, 0], "radius": 20, "subtract": True}],
                                initial="hypot(x, y - 22) < 18 ? 1 : -0.97", time={"end": 40_000})  # fmt: skip
            height, radius = fitted_circle(run, 0, lambda points: np.abs(points) > 24)
            found.append(f"{np.degrees(np.arccos((20**2 + radius**2 - height**2) / (2 * 20 * radius))):.1f}°")
        yield (f"contact angle on a round post, at {3.1 / spacing:.2g} cells to an interface",
               listed([f"{angle}°" for angle in angles]), listed(found))  # fmt: skip


def metropolis_variance(mean: float, kt: float) -> float:
    """The variance of c under exp(−F/kT), for Flory-Huggins with χ = κ = 1 on 32² periodic cells of size 1."""
    random, c, variances = np.random.default_rng(1), np.full((32, 32), mean), []

    def f(c: Array) -> Array:
        return np.asarray(c * np.log(c) + (1 - c) * np.log(1 - c) + c * (1 - c))

    # Pairs of cells exchange material. No two pairs of a sweep are neighbours, so they are independent.
    giver, taker = np.s_[::2, ::4], np.s_[::2, 1::4]
    for _ in range(20_000):
        c = np.roll(c, random.integers(4, size=2), (0, 1)).T
        laplacian = sum(np.roll(c, shift, axis) for shift in (-1, 1) for axis in (0, 1)) - 4 * c
        amount = random.uniform(-0.04, 0.04, c[giver].shape)
        amount[(c[giver] - amount <= 0) | (c[taker] + amount <= 0)] = 0
        change: Array = f(c[giver] - amount) - f(c[giver]) + f(c[taker] + amount) - f(c[taker])
        change += amount * (laplacian[giver] - laplacian[taker]) + 5 * amount**2
        amount[change > kt * random.exponential(size=amount.shape)] = 0
        c[giver] -= amount
        c[taker] += amount
        variances.append(c.var())
    return float(np.mean(variances[2000:]))


def noise(program: Program) -> Rows:
    kt, errors = 1e-4, []
    for spacing in (0.7, 1, 2):
        frames = program.solve(grid={"size": 28, "spacing": spacing}, boundary="periodic", initial=1, thermal_noise=kt,
                               snapshots={"count": 401}, time={"end": 1200}).frames()[0][20:]  # fmt: skip
        k = 2 * np.pi * np.fft.fftfreq(frames.shape[1], spacing)
        k2 = five_point_k2(k, spacing) + five_point_k2(k, spacing)[:, None]
        s = spacing**2 * np.mean(np.abs(np.fft.fft2(frames, norm="ortho")) ** 2, axis=0)
        errors.append(error_of(np.mean((s * (2 + k2))[(k2 > 0) & (k2 < 1)]), kt))
    yield "S(k) under thermal noise, averaged over k < 1, at spacings of 0.7, 1 and 2", "kT/(f″ + κk²)", within(errors)

    frames = program.solve(grid={"cells": 32, "spacing": 1}, boundary="periodic", free_energy=flory_huggins(1), initial=0.06,
                           mobility="c * (1 - c)", thermal_noise=0.01, snapshots={"count": 201}, time={"end": 1000}).frames()[0]  # fmt: skip
    sampled = metropolis_variance(0.06, 0.01)
    yield ("variance of a Flory-Huggins blend with the mean 0.06, at kT = 0.01",
           f"{sampled:.2e}, by Metropolis sampling of the same grid", f"{frames[10:].var():.2e}")  # fmt: skip


def ripening(program: Program) -> Rows:
    table = program.example("ostwald_ripening").table("droplets")
    late = table[table["time"] > 1999]
    exponent = np.polyfit(np.log(late["time"]), np.log(late["mean_radius"]), 1)[0]
    yield "exponent of the mean radius in `ostwald_ripening`, from t = 2000 to 20,000", "1/3", f"{exponent:.3f}"


def stripes(program: Program) -> Rows:
    length = program.example("block_copolymer").table("coarsening")["length"][-1]
    yield "period of the stripes in `block_copolymer`", f"2π(κ/σ)^¼ = {2 * np.pi / 0.05**0.25:.1f}, near the threshold", f"{length:.1f}"


def print_table(description: str | None, *in_order: Callable[[Program], Rows], only_on_cuda: tuple[str, ...] = ()) -> None:
    """Prints the rows of the groups that the command line selects."""
    groups = {group.__name__: group for group in in_order}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"some of {', '.join(groups)}; default: all that the device allows")
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_args()
    allowed = [name for name in groups if name not in only_on_cuda or arguments.device == "cuda"]
    for name in arguments.groups:
        if name not in allowed:
            parser.error(f"{name} needs --device cuda" if name in groups else f"there is no group called {name}")
    print("| quantity | compared with | result |\n| --- | --- | --- |")
    for name in arguments.groups or allowed:
        with tempfile.TemporaryDirectory() as scratch:
            for row in groups[name](Program(arguments.program, arguments.device, Path(scratch))):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    print_table(__doc__, pfhub, quench, ripples, drops, waves, layers, wetting, post, noise, ripening, stripes)
