"""The tests compare the package with the command that $STENCILSIM names."""

import json
import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def empty_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(tmp_path):
    """Runs a case on the CPU with the command, into out/."""

    def call(case, *words, verb=(), status=0):
        (tmp_path / "case.yaml").write_text(json.dumps(case))
        done = subprocess.run([os.environ["STENCILSIM"], *verb, "case.yaml", *words, "--device", "cpu", "-o", "out"],
                              capture_output=True, text=True, check=False)  # fmt: skip
        assert done.returncode == status, done.stderr
        return done

    return call


@pytest.fixture
def wave():
    return {
        "model": "fdtd",
        "units": "normalized",
        "params": {"radius": 0.3},
        "grid": {"cells": [72, 56], "spacing": 0.04, "origin": [-1, 2]},
        "materials": {"glass": {"epsilon": 2}},
        "geometry": [{"shape": "circle", "center": [0.8, 3.1], "radius": "radius", "material": "glass"}],
        "sources": [{"type": "point", "position": [0, 3], "waveform": {"type": "ricker", "frequency": 0.5}}],
        "monitors": [
            {"name": "near", "type": "probe", "position": [0.5, 3.5]},
            {"name": "phasors", "type": "field-map", "min": [0, 2.6], "max": [1.2, 3.4], "frequencies": [0.5, 0.7]},
        ],
        "snapshots": {"count": 3},
        "time": {"end": 30},
    }


@pytest.fixture
def mixture():
    return {
        "model": "cahn-hilliard",
        "grid": {"cells": [32, 24], "spacing": 0.5},
        "kappa": 1,
        "initial": {"value": 0, "noise": 0.1},
        "monitors": [{"type": "energy"}],
        "snapshots": {"count": 3},
        "time": {"end": 20},
    }
