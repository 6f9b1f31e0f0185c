#!/usr/bin/env python3
"""Compares the program's reading of random GDSII layouts with gdstk's own flattening, for docs/validation.md.

scripts/validate_layouts.py build/stencilsim

It needs numpy, h5py and gdstk.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import gdstk
import h5py
import numpy as np

LAYOUTS = 12
CASE = {
    "model": "fdtd",
    "units": "normalized",
    "grid": {"cells": 400, "spacing": 0.1, "center": [0.01234, 0.02345]},
    "boundary": "pmc",
    "smoothing": False,
    "materials": {"glass": {"epsilon": 2}},
    "geometry": [{"shape": "gds", "file": "layout.gds", "cell": "top", "layer": 1, "material": "glass"}],
    # The source only spares a warning that there is none.
    "sources": [{"type": "point", "position": [0, 0], "waveform": {"type": "sine", "frequency": 0.1}}],
    "snapshots": {"count": 1},
    "time": {"steps": 1},
}


def random_layout(random: np.random.Generator) -> Any:
    """A polygon and a path with each kind of end, placed singly and in an array: turned, magnified and mirrored."""
    library = gdstk.Library()
    part = library.new_cell("part")
    angles = np.linspace(0, 2 * np.pi, 9, endpoint=False)
    part.add(gdstk.Polygon(list(random.uniform(0.4, 1.5, 9) * np.exp(1j * angles)), layer=1))
    for ends in ("flush", "round", "extended", (0.1, 0.4)):
        headings = random.uniform(0, 2 * np.pi) + np.cumsum(random.uniform(-1.4, 1.4, 4))
        points = complex(*random.uniform(-2, 2, 2)) + np.cumsum(random.uniform(0.8, 1.5, 4) * np.exp(1j * headings))
        part.add(gdstk.FlexPath(list(points), random.uniform(0.2, 0.5), ends=ends, joins="miter", simple_path=True, layer=1))
    top = library.new_cell("top")
    for array in ({}, {}, {"columns": 3, "rows": 2, "spacing": (7, 8)}):
        top.add(gdstk.Reference(part, tuple(random.uniform(-10, 10, 2)), random.uniform(0, 2 * np.pi),
                                random.uniform(0.6, 1.6), bool(random.integers(2)), **array))  # fmt: skip
    return library


def flattened(file: Path) -> Any:
    """The polygons as the file holds them, which is after rounding to its database unit."""
    return gdstk.read_gds(file, tolerance=1e-4).top_level()[0].get_polygons()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    program = parser.parse_args().program
    differing = covered = total = 0
    for seed in range(LAYOUTS):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            random_layout(np.random.default_rng(seed)).write_gds(folder / "layout.gds")
            (folder / "case.yaml").write_text(json.dumps(CASE), encoding="utf-8")
            subprocess.run([program, folder / "case.yaml", "--quiet", "--device", "cpu", "-o", folder / "out"], check=True)
            with h5py.File(folder / "out/setup.h5") as setup:
                painted = setup["epsilon"][0].ravel() > 1.5
                points = np.stack(np.meshgrid(setup["x"][:], setup["y"][:]), axis=-1).reshape(-1, 2)
            inside = np.array(gdstk.inside(points, flattened(folder / "layout.gds")))
        differing += int(np.sum(painted != inside))
        covered += int(inside.sum())
        total += len(points)
    print(f"gdstk {gdstk.__version__}, {LAYOUTS} layouts: {differing} of {total:,} points differ; {covered:,} lie in a shape")


if __name__ == "__main__":
    main()
