from pathlib import Path

import numpy as np
import pytest
import stencilsim
import xarray

RELEASED = Path(__file__).parent.parent / "fixtures/format-1"


@pytest.mark.parametrize("name", ["fdtd", "bloch", "cahn-hilliard"])
def test_reads_what_a_release_stored(name):
    result = stencilsim.open(RELEASED / name)
    assert result.summary["format"] == 1
    assert result.frames().sizes["time"] == 3
    assert result.setup().sizes["x"] == result.frames().sizes["x"]
    assert result.tables
    for table in result.tables:
        stored = np.loadtxt(RELEASED / name / f"{table}.csv", delimiter=",", skiprows=1, ndmin=2)
        np.testing.assert_array_equal(list(result.table(table).values()), stored.T)


def test_lays_a_sweep_out_over_its_keys(wave, command):
    wave["materials"]["007"] = {"epsilon": 3}
    command(wave, "radius=0.1,0.2,0.3", "geometry.0.material=glass,'007'", verb=["sweep"])
    sweep = stencilsim.open("out")
    assert sweep.keys == {"radius": [0.1, 0.2, 0.3], "geometry.0.material": ["glass", "007"]}
    assert sweep.table("near")["ez"].dims == ("radius", "geometry.0.material", "time")

    point = {"radius": 0.2, "geometry.0.material": "007"}
    wave["geometry"][0]["material"] = "007"
    alone = stencilsim.run(wave, {"radius": 0.2}, device="cpu")
    np.testing.assert_array_equal(sweep.table("near")["ez"].sel(point).astype("f4"), alone.table("near")["ez"])
    xarray.testing.assert_equal(sweep.map("phasors").sel(point, drop=True), alone.map("phasors"))
    assert sweep.summary()["steps"].sel(point) == alone.summary["steps"]


def test_leaves_gaps_for_runs_that_are_missing(wave, command):
    command(wave, "radius=0.1,0.2,0.3", "--index", "1", verb=["sweep"])
    is_missing = stencilsim.open("out").table("near")["ez"].isnull().all("time")
    assert is_missing.values.tolist() == [True, False, True]
    assert stencilsim.open("out").statuses == ["pending", "finished", "pending"]


def test_counts_points_where_runs_have_other_grids(wave, command):
    command(wave, "grid.spacing=0.04,0.05", verb=["sweep"])
    sweep = stencilsim.open("out")
    maps = sweep.map("phasors")
    assert maps["ez"].dims == ("grid.spacing", "frequency", "y_index", "x_index")
    for index, run in sweep.runs.items():
        own = run.map("phasors")
        part = maps.isel({"grid.spacing": index, "x_index": slice(own.sizes["x"]), "y_index": slice(own.sizes["y"])})
        np.testing.assert_array_equal(part["ez"], own["ez"])
        np.testing.assert_array_equal(part["x"], own["x"])


def test_counts_rows_where_runs_have_other_times(wave, command):
    command(wave, "time.end=20,30", verb=["sweep"])
    times = stencilsim.open("out").table("near")["time"]
    assert times.dims == ("time.end", "row")
    np.testing.assert_allclose(times.max("row"), [20, 30], atol=0.05)


def test_refuses_another_folder():
    with pytest.raises(stencilsim.OutputError, match="neither"):
        stencilsim.open(".")
    Path("summary.json").write_text('{"format": 99}')
    with pytest.raises(stencilsim.OutputError, match="format"):
        stencilsim.open(".")
