#!/usr/bin/env python3
"""Prints the tabulated reference values of tests/solver/fdtd/exact.hpp, by methods that share no code with the program.

scripts/reference_values.py [rod_bands] [grating_orders] [ridge_waves] [ring_modes] [coupler_cross_power] [bend]
                            [fibre_coupling]

It needs numpy and scipy. Every case is TM, so Ez obeys the scalar Helmholtz equation. Phasors go as exp(−iωt).
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse, special
from scipy.sparse.linalg import splu

Array = NDArray[Any]


def rod_bands() -> Iterator[str]:
    """configs/rod_bands.yaml, by an expansion in the 1257 plane waves with |G| up to 20."""
    radius, epsilon, cutoff = 0.2, 8.9, 20
    span = range(-cutoff, cutoff + 1)
    waves = np.array([complex(m, n) for m in span for n in span if m * m + n * n <= cutoff**2])
    argument = 2 * np.pi * radius * np.abs(waves[:, None] - waves)
    disc = np.pi * radius**2 * (special.j0(argument) + special.jv(2, argument))
    inverse = linalg.inv(np.eye(len(waves)) + (epsilon - 1) * disc)
    for k, bloch in ((1, 0.5), (2, 0.5 + 0.5j), (2.5, 0.25 + 0.25j)):
        lengths = np.abs(waves + bloch)
        low, high = np.sqrt(linalg.eigvalsh(lengths[:, None] * inverse * lengths, subset_by_index=(0, 1)))
        yield f"k = {k}: f = {low:.5f} and {high:.5f}"


def coupled_waves(period: float, height: float, fill: float, indices: tuple[float, float, float],
                  sine: float = 0) -> tuple[Array, Array]:  # fmt: skip
    """The amplitudes and powers that a row of ridges in vacuum transmits, by RCWA. Both are indexed by the order.

    Lengths are in wavelengths. `indices` are those before, of and behind the ridges. `sine` is n·sin θ.
    """
    orders = np.fft.ifftshift(np.arange(-120, 121))
    along = sine + orders / period
    before, behind = (np.sqrt(index**2 - along**2 + 0j) for index in indices[::2])
    epsilon = np.eye(len(orders)) + (indices[1] ** 2 - 1) * fill * np.sinc(fill * (orders[:, None] - orders))
    squares, modes = linalg.eigh(epsilon - np.diag(along**2))
    inside = np.sqrt(squares + 0j)
    passage = np.exp(2j * np.pi * height * inside)
    # Ez and its slope are continuous at both faces. The unknowns are each mode's amplitudes, forward and backward.
    front, back = before[:, None], behind[:, None]
    matrix = np.block([[modes * (front + inside), modes * (front - inside) * passage],
                       [modes * (back - inside) * passage, modes * (back + inside)]])  # fmt: skip
    drive = np.zeros(len(matrix), complex)
    drive[0] = 2 * before[0]
    forward, backward = np.split(linalg.solve(matrix, drive), 2)
    amplitudes = modes @ (passage * forward + backward)
    return amplitudes, np.abs(amplitudes) ** 2 * behind.real / before[0].real


def grating_orders() -> Iterator[str]:
    """configs/binary_grating.yaml."""
    _, powers = coupled_waves(1200 / 633, 600 / 633, 0.5, (1, 1.5, 1.5), np.sin(np.radians(20)))
    for order in range(-3, 3):
        yield f"order {order}: power {powers[order]:.6f}"


def ridge_waves() -> Iterator[str]:
    """configs/metasurface_cell.yaml, whose ports lie 200 nm below and above the ridge."""
    silica = 1.457
    to_ports = np.exp(2j * np.pi * (silica + 1) * 200 / 660)
    for width in (60, 120, 240):
        amplitudes, powers = coupled_waves(300 / 660, 600 / 660, width / 300, (silica, 2.4, 1))
        yield f"width {width} nm: power {powers[0]:.5f}, phase {np.angle(amplitudes[0] * to_ports, deg=True):.3f} degrees"


def ring_modes() -> Iterator[str]:
    """configs/ring_resonator.yaml: the complex frequencies at which Ez and its slope match at both radii."""
    index = 3.4

    def determinant(frequency: complex, m: int) -> complex:
        k = 2 * np.pi * frequency
        inner = [special.jv(m, k), special.jvp(m, k), 0, 0]
        outer = [0, 0, special.hankel1(m, 2 * k), special.h1vp(m, 2 * k)]
        ring = [[value for r in (1, 2) for value in (bessel(m, index * k * r), index * slope(m, index * k * r))]
                for bessel, slope in ((special.jv, special.jvp), (special.yv, special.yvp))]  # fmt: skip
        return complex(linalg.det([inner, outer, *ring]))

    for m, guess in ((3, 0.12), (4, 0.15), (5, 0.175)):
        root = optimize.newton(determinant, complex(guess), x1=guess - 1e-3j, args=(m,), tol=1e-13)
        yield f"order {m}: f = {root.real:.7f}, Q = {root.real / -root.imag / 2:.5g}"


def centres(low: float, high: float, spacing: float) -> Array:
    return low + spacing * (np.arange(round((high - low) / spacing)) + 0.5)


def overlap(cells: Array, low: float | Array, high: float | Array) -> Array:
    """The share of each cell that lies between low and high."""
    spacing = cells[1] - cells[0]
    return np.asarray(np.clip((high - cells) / spacing + 0.5, 0, 1) - np.clip((low - cells) / spacing + 0.5, 0, 1))


def second_derivative(cells: Array, k: float, pml: float, parity: int = 0) -> Any:
    """d²/dx² with a PML at both ends. With a `parity` of ±1 the lower end is a mirror instead."""
    spacing, count = cells[1] - cells[0], len(cells)
    faces = np.append(cells, cells[-1] + spacing) - spacing / 2

    def stretch(x: Array) -> Array:
        depth = np.maximum(x - faces[-1] + pml, 0) + (0 if parity else np.maximum(faces[0] + pml - x, 0))
        return np.asarray(1 + 24j * depth**2 / (k * pml**3))

    links = 1 / stretch(faces) / spacing**2
    links[0] *= 1 - parity
    operator = sparse.diags([links[1:-1], -links[1:] - links[:-1], links[1:-1]], [-1, 0, 1], (count, count))
    return sparse.diags(1 / stretch(cells)) @ operator


def solve_helmholtz(along_x: Any, along_y: Any, k_squared: Array, source: Array) -> Array:
    """Finite differences in the frequency domain (FDFD). Arrays are indexed [x, y]."""
    matrix = sparse.kronsum(along_y, along_x) + sparse.diags(k_squared.ravel())
    factors = splu(matrix.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0.01)
    return np.asarray(factors.solve(source.ravel().astype(complex))).reshape(source.shape)


def extrapolate(coarse: float, fine: float) -> float:
    """Richardson's extrapolation of a second-order method, from two spacings in the ratio 2."""
    return fine + (fine - coarse) / 3


def coupler_at(spacing: float) -> float:
    """The crossed power, from the even and the odd field of the upper half. Lengths are in µm."""
    k, core, cladding = 2 * np.pi / 1.55, 2.85**2, 1.444**2
    x, y = centres(-7, 7, spacing), centres(0, 3, spacing)
    # The path of configs/directional_coupler.py, whose width is 0.3.
    corners = np.arange(33) / 32

    def path(at: Array) -> Array:
        return np.asarray(np.interp(np.abs(at), 1 + 4 * corners, 0.25 + np.sin(np.pi * corners / 2) ** 2))

    at = centres(-7, 7, spacing / 4)[:, None]
    half_height = 0.15 * np.hypot(1, (path(at + 1e-6) - path(at - 1e-6)) / 2e-6)
    share = overlap(y, path(at) - half_height, path(at) + half_height).reshape(len(x), 4, len(y)).mean(axis=1)
    k_squared = k**2 * (cladding + (core - cladding) * share)

    def transmitted(parity: int) -> complex:
        along_y = second_derivative(y, k, 0.6, parity)
        squares, modes = linalg.eig(along_y.toarray() + np.diag(k_squared[0]))
        guided = np.argmin(np.abs(squares - k**2 * core))
        mode, phase_step = modes[:, guided], np.exp(2j * np.arcsin(np.sqrt(squares[guided]) * spacing / 2))
        source = np.outer(np.arange(len(x)) == np.searchsorted(x, -6), mode)
        amplitude = solve_helmholtz(second_derivative(x, k, 0.6), along_y, k_squared, source) @ mode
        # This combination of two columns cancels the backward wave.
        first, last = (amplitude[i + 1] - amplitude[i] / phase_step for i in np.searchsorted(x, [-5.5, 5.5]))
        return complex(last / first)

    return abs(transmitted(1) - transmitted(-1)) ** 2 / 4


def coupler_cross_power() -> Iterator[str]:
    """configs/directional_coupler.yaml at 1.55 µm."""
    coarse, fine = coupler_at(0.02), coupler_at(0.01)
    yield f"{coarse:.5f} at 20 nm, {fine:.5f} at 10 nm, extrapolated {extrapolate(coarse, fine):.4f}"


def bend_at(spacing: float) -> tuple[float, float]:
    """The transmission and the reflection at f = 0.12."""
    k, x, y = 2 * np.pi * 0.12, centres(-8, 8, spacing), centres(-16, 16, spacing)
    core = overlap(y, -12, -11)
    bent = np.outer(overlap(x, -9, 4), core) + np.outer(overlap(x, 3, 4), overlap(y, -11, 17))
    source = np.outer(overlap(x, -7 - spacing / 2, -7 + spacing / 2), core)
    operators = second_derivative(x, k, 1), second_derivative(y, k, 1)
    straight, field = (solve_helmholtz(*operators, k**2 * (1 + 11 * share), source)
                       for share in (np.tile(core, (len(x), 1)), bent))  # fmt: skip

    def flux(ez: Array, index: int, window: Array) -> float:
        return float(np.imag(ez[index - 1].conj() * ez[index]) @ window)

    entrance = int(np.searchsorted(x, -6.5)), overlap(y, -12.5, -10.5)
    incident = flux(straight, *entrance)
    passed = flux(field.T, int(np.searchsorted(y, 14.5)), overlap(x, 2.5, 4.5))
    return passed / incident, -flux(field - straight, *entrance) / incident


def bend() -> Iterator[str]:
    """configs/waveguide_bend.yaml. It confirms the values from Meep that tests/validation.cpp holds."""
    for name, coarse, fine in zip("TR", bend_at(1 / 10), bend_at(1 / 20), strict=True):
        yield f"{name} = {coarse:.5f} at resolution 10, {fine:.5f} at 20, extrapolated {extrapolate(coarse, fine):.4f}"


def gaussian_beam(x: Array, k: float, waist: float, tilt: float, to_focus: float) -> tuple[Array, float]:
    """The current on a row of cells that radiates a beam of amplitude 1, and its power in the units of Im(u*·∂u/∂n).

    The focus lies at x = 0, `to_focus` ahead of the row. `tilt` is the angle toward +x, in radians.
    """
    spacing, off_axis = x[1] - x[0], np.linspace(-1, 1, 401) * 8 / (k * waist)
    weights = np.cos(off_axis) * np.exp(-((k * waist * np.sin(off_axis) / 2) ** 2))
    along, ahead = k * np.sin(tilt + off_axis), k * np.cos(tilt + off_axis)
    waves = np.exp(1j * (np.outer(x, along) - ahead * to_focus)) * weights / weights.sum()
    slope = waves @ (1j * np.sin(2 * np.arcsin(ahead * spacing / 2)) / spacing)
    return 2 * slope / spacing, float(np.vdot(waves.sum(axis=1), slope).imag * spacing)


def fibre_coupling_at(spacing: float) -> float:
    """The fraction of the beam's power in the guide's mode. Lengths are in µm."""
    k, silicon, silica = 2 * np.pi / 1.55, 3.476**2, 1.444**2
    x, y = centres(-14.4, 7.2, spacing), centres(-3, 1.8, spacing)
    trenches = sum(overlap(x, -0.62 * (n + 0.5), -0.62 * n) for n in range(20))
    share = overlap(y, -9, -2) + overlap(y, 0, 0.22) - np.outer(trenches, overlap(y, 0.15, 0.22))
    k_squared, row = k**2 * (silica + (silicon - silica) * share), np.searchsorted(y, 1)
    current, incident = gaussian_beam(x + 4, k * 1.444, 5.2, np.radians(8), y[row] - 0.22)
    along_y = second_derivative(y, k, 0.48)
    field = solve_helmholtz(second_derivative(x, k, 0.48), along_y, k_squared, np.outer(current, np.arange(len(y)) == row))
    cladded = np.abs(y) < 1.2
    _, modes = linalg.eigh((along_y.toarray().real + np.diag(k_squared[-1]))[np.ix_(cladded, cladded)])
    column = int(np.searchsorted(x, 6.2))
    first, second = field[column : column + 2, cladded] @ modes[:, -1]
    return float((first.conjugate() * second).imag / incident)


def fibre_coupling() -> Iterator[str]:
    """configs/grating_coupler.yaml at 1.55 µm. This takes five minutes and over 10 GB."""
    # Only spacings that divide 10 nm put every interface between cells, as the extrapolation needs.
    coarse, fine = fibre_coupling_at(0.01), fibre_coupling_at(0.005)
    yield f"{coarse:.5f} at 10 nm, {fine:.5f} at 5 nm, extrapolated {extrapolate(coarse, fine):.4f}"


def main() -> None:
    known: list[Callable[[], Iterator[str]]] = [rod_bands, grating_orders, ridge_waves, ring_modes, coupler_cross_power, bend,
                                                fibre_coupling]  # fmt: skip
    by_name = {function.__name__: function for function in known}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    names = parser.parse_args().names or list(by_name)
    if unknown := [name for name in names if name not in by_name]:
        parser.error(f"there is no value called {unknown[0]}")
    for name in names:
        print(name, *by_name[name](), sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
