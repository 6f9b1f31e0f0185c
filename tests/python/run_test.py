import contextlib
import copy
import logging
import multiprocessing
import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy as np
import pandas
import pytest
import stencilsim
import xarray


def run(case, overrides=None, **options):
    return stencilsim.run(case, overrides, device="cpu", **options)


def assert_same(first, second):
    assert sorted(first.tables) == sorted(second.tables)
    assert sorted(first.maps) == sorted(second.maps)
    for name in first.tables:
        # A CSV file has the digits that the run's precision needs.
        precision = first.summary["precision"]
        for heading, column in first.table(name).items():
            np.testing.assert_array_equal(column.astype(precision), second.table(name)[heading].astype(precision))
    for name in first.maps:
        xarray.testing.assert_identical(first.map(name), second.map(name))
    xarray.testing.assert_identical(first.frames(), second.frames())


@pytest.fixture
def diffusion():
    return {
        "model": "equations",
        "grid": {"cells": [64, 4], "spacing": "2 * pi / 64"},
        "fields": {"u": {"initial": "sin(x)", "rate": "lap(u)"}},
        "snapshots": {"count": 2},
        "time": {"end": 1},
    }


@pytest.mark.parametrize("name", ["wave", "mixture", "diffusion"])
def test_has_the_bits_of_the_command(name, request, command):
    case = request.getfixturevalue(name)
    held = run(case)
    assert not os.listdir()
    command(case)
    assert_same(held, stencilsim.open("out"))
    assert_same(held, run("case.yaml", out="mine"))


def test_lays_frames_out_by_their_coordinates(diffusion):
    u = run(diffusion).frames()["u"]
    assert u.dims == ("time", "y", "x")
    assert float(abs(u - np.exp(-u.time) * np.sin(u.x)).max()) < 1e-3


def test_gives_a_volume_its_third_coordinate():
    u = run({
        "model": "equations",
        "grid": {"cells": [6, 5, 4], "spacing": [1, 2, 3]},
        "fields": {"u": {"rate": 0, "initial": "x + 10 * y + 100 * z"}},
        "snapshots": {"count": 2},
        "time": {"end": 1},
    }).frames()["u"]  # fmt: skip
    assert u.dims == ("time", "z", "y", "x")
    assert float(abs(u - (u.x + 10 * u.y + 100 * u.z)).max()) < 1e-12


def test_joins_the_parts_of_a_phasor(wave, command):
    command(wave)
    with h5py.File("out/phasors.h5") as file:
        stored = file["ez_re"][()] + 1j * file["ez_im"][()]
    ez = run(wave).map("phasors")["ez"]
    assert ez.dims == ("frequency", "y", "x")
    assert stored.imag.any()
    np.testing.assert_array_equal(ez, stored)


def test_takes_overrides_as_text_or_as_values(wave, command):
    command(wave, "radius=0.25", "monitors.1.frequencies=[0.4, 0.6]", "materials.glass={epsilon: 3}")
    values = {"radius": np.float32(0.25), "monitors.1.frequencies": np.array([0.4, 0.6]), "materials.glass": {"epsilon": 3}}
    texts = {"radius": "1 / 4", "monitors.1.frequencies": "[0.4, 0.6]", "materials.glass": "{epsilon: 3}"}
    texts |= {"smoothing": "true", "snapshots.count": "3"}
    assert_same(run(wave, values), stencilsim.open("out"))
    assert_same(run(wave, texts), stencilsim.open("out"))


def test_keeps_text_as_text(wave):
    name = 'µ "a": [b], #c \\ \U0001f600'
    wave["materials"] = {name: {"epsilon": 5}}
    wave["geometry"][0]["material"] = name
    assert float(run(wave).setup()["epsilon"].max()) == 5
    wave["geometry"][0]["material"] = "vacuum"
    assert float(run(wave, {"geometry.0.material": name}).setup()["epsilon"].max()) == 5


def test_reads_an_array_as_its_file(wave):
    values = np.random.default_rng(1).uniform(1, 2, (5, 7))
    np.save("values.npy", values)
    wave["geometry"] = [{"shape": "image", "file": Path("values.npy"), "epsilon": "values", "min": [0, 2.6], "max": [1.4, 3.6]}]
    stored = run(wave)
    labelled = xarray.DataArray(values, {"y": range(5), "x": range(7)})
    for array in (values, np.asfortranarray(values), values.tolist(), labelled.T, labelled[::-1]):
        assert_same(run(wave, {"geometry.0.file": array}), stored)
    assert not run(wave, {"geometry.0.file": values[::-1]}).frames().equals(stored.frames())


def test_reads_two_columns_as_samples(wave):
    times = np.linspace(0, 8, 200)
    samples = np.column_stack([times, (times - 4) * np.exp(-((times - 4) ** 2))])
    np.savetxt("pulse.csv", samples, delimiter=",")
    wave["sources"][0]["waveform"] = {"type": "samples", "file": "pulse.csv"}
    del wave["monitors"][1]
    assert_same(run(wave, {"sources.0.waveform.file": samples}), run(wave))
    frame = pandas.DataFrame({"value": samples[:, 1], "time": times})
    assert_same(run(wave, {"sources.0.waveform.file": frame}), run(wave))
    with pytest.raises(stencilsim.CaseError, match="two columns"):
        run(wave, {"sources.0.waveform.file": samples.T})


def test_stores_arrays_so_that_the_folder_repeats_the_run(mixture):
    mixture["initial"] = {"file": np.random.default_rng(2).uniform(-0.1, 0.1, (24, 32))}
    first = run(mixture, out="out")
    np.testing.assert_array_equal(first.frames()["c"][0], mixture["initial"]["file"])
    shutil.copytree("out", "copy")
    shutil.rmtree("out")
    assert_same(run("copy/case.yaml"), run(mixture))
    assert run(mixture, {"time.end": 30}, out="copy", resume=True).summary["time"] == 30


def test_keeps_only_the_arrays_of_the_last_run(mixture):
    def arrays_after(value, **options):
        with contextlib.suppress(stencilsim.CaseError):
            run(mixture, {"initial": {"file": np.full((24, 32), value)}}, out="out", **options)
        return [np.load(file)[0, 0] for file in Path("out").glob("array-*")]

    assert arrays_after(0.1) == [0.1]
    assert arrays_after(0.2) == [0.1]
    assert arrays_after(0.2, resume=True) == [0.1]
    assert arrays_after(0.2, force=True) == [0.2]


def test_never_gives_the_numbers_of_a_later_run(wave):
    first = run(wave, out="out")
    run(wave, {"radius": 0.1}, out="out", force=True)
    for read in (first.frames, first.setup, lambda: first.table("near"), lambda: first.map("phasors")):
        with pytest.raises(stencilsim.OutputError, match="replaced"):
            read()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_refuses_a_fork_that_would_hang(wave):
    run(wave, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(stencilsim.DeviceError, match="spawn"):
        pool.apply_async(run, [wave]).get(60)


def test_replaces_results_only_when_forced(mixture):
    first = run(mixture, out="out").frames().load()
    with pytest.raises(stencilsim.CaseError, match="force"):
        run(mixture, {"seed": 5}, out="out")
    assert stencilsim.open("out").frames().equals(first)
    assert not run(mixture, {"seed": 5}, out="out", force=True).frames().equals(first)


@pytest.mark.parametrize(
    ("overrides", "options", "message"),
    [
        ({"geometry.0.material": "grass"}, {}, "grass"),
        ({"radius": 1j}, {}, "radius cannot be a complex"),
        ({"radius": float("nan")}, {}, "nan"),
        ({"monitors.1.frequencies": np.array([1j])}, {}, "real numbers"),
        ({"monitors.1.frequencies": np.ma.masked_equal([1, 2], 2)}, {}, "masked"),
        ({"geometry.0.file": xarray.DataArray(np.eye(2), dims=("lon", "lat"))}, {}, "rename them"),
        ({"geometry.0.file": xarray.DataArray(np.eye(2), attrs={"units": "%"})}, {}, "percent"),
        ({"sweep": {"radius": [0.1, 0.2]}}, {}, "is a sweep"),
        ({}, {"threads": 0}, "threads"),
        ({}, {"resume": True}, "need a folder"),
    ],
)
def test_refuses(wave, overrides, options, message):
    with pytest.raises(stencilsim.CaseError, match=message):
        run(wave, overrides, **options)


def test_refuses_in_the_words_of_the_command(wave, command):
    wave["geometry"][0]["material"] = "grass"
    printed = command(wave, status=2).stderr
    with pytest.raises(stencilsim.CaseError, match="case.yaml:1") as refusal:
        run("case.yaml")
    assert str(refusal.value).splitlines()[0] in printed


def test_raises_for_a_blow_up(diffusion):
    with pytest.raises(stencilsim.BlowUp):
        run(diffusion, {"fields.u.rate": "10 + u^2", "time.end": 5})


def test_warns_at_the_line_of_the_call(wave):
    with pytest.warns(stencilsim.CaseWarning) as caught:
        result = run(wave, {"sources.0.waveform.frequency": 3})
    assert [str(one.message) for one in caught] == result.summary["warnings"]
    assert caught[0].filename == __file__


def test_names_what_a_result_has(wave):
    with pytest.raises(KeyError, match="near"):
        run(wave).table("far")
    with pytest.raises(KeyError, match="no snapshots"):
        run(wave, {"snapshots": None}).frames()


def test_changes_neither_the_case_nor_its_own_results(wave):
    before = copy.deepcopy(wave)
    result = run(wave, {"radius": 0.2})
    assert wave == before
    result.table("near")["ez"][:] = 0
    assert result.table("near")["ez"].any()
    with pytest.raises(ValueError, match="read-only"):
        result.frames()["ez"].values[:] = 0


def test_runs_in_several_threads_at_once(wave):
    radii = [0.1, 0.2, 0.3, 0.4]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda radius: run(wave, {"radius": radius}, threads=1), radii))
    for radius, result in zip(radii, results):
        assert_same(result, run(wave, {"radius": radius}))


def test_resumes_after_ctrl_c(wave, caplog):
    def interrupt_once_it_steps():
        while not Path("out/snapshots/000000.h5").exists():
            threading.Event().wait(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    wave |= {"monitors": [], "snapshots": {"every": 1e6}, "time": {"steps": 10**9}}
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_it_steps, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        run(wave, out="out")
    signal.signal(signal.SIGINT, handler)
    end = {"time.steps": stencilsim.open("out").summary["steps"] + 50}
    with caplog.at_level(logging.INFO, "stencilsim"):
        resumed = run(wave, end, out="out", resume=True)
    assert "resum" in caplog.text
    xarray.testing.assert_identical(resumed.frames().isel(time=-1), run(wave, end).frames().isel(time=-1))


def test_ctrl_c_stops_the_runs_of_a_pool_with_checkpoints(wave):
    wave |= {"monitors": [], "snapshots": {"every": 1e6}, "time": {"steps": 10**9}}
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(run, wave, out=name, threads=1) for name in "ab"]
        while not all(Path(name, "snapshots/000000.h5").exists() for name in "ab"):
            threading.Event().wait(0.01)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        assert all(isinstance(one.exception(), KeyboardInterrupt) for one in runs)
        assert pool.submit(run, wave, {"time.steps": 10}).result().summary["status"] == "finished"
    signal.signal(signal.SIGINT, handler)
    assert all(stencilsim.open(name).summary["status"] == "stopped" for name in "ab")


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["kappa=2"], "must be a dict"),
        ({"kappa": np.nan}, "kappa is nan"),
        ({"initial": np.zeros((12, 20))}, "give that as a `file`"),
        ({"initial": {"file": np.zeros((20, 12))}}, r"seems to be indexed \[x, y\]"),
        ({"domain": [{"shape": "image", "file": np.ones((20, 12))}]}, "seems to be indexed"),
        ({"grid.cells": [20, 12, 4], "initial": {"file": np.zeros((20, 12, 4))}}, r"\[x, y, z\]"),
    ],
)
def test_names_the_cause_of_a_slip(overrides, words):
    case = {"model": "cahn-hilliard", "grid": {"cells": [20, 12], "spacing": 0.5}, "kappa": 1, "initial": 0, "time": {"end": 0.01}}
    with pytest.raises(stencilsim.CaseError, match=words):
        run(case, overrides)
    stretched = run(case, {"initial": {"file": np.full((20, 12), 0.25), "min": [0, 0]}})
    assert np.all(stretched.frames()["c"][0] == 0.25)
