"""Stored runs and sweeps."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xarray

from stencilsim.errors import OutputError
from stencilsim.result import Result, StoredResult, Table, known, read_csv

# The columns by which a table's rows can be laid out.
_SCALES = {"time", "frequency", "order", "angle", "k", "x", "y", "z", "iteration"}


class Sweep:
    """The folder of a sweep. Its arrays have a dimension for each swept key, and NaN where a run has not finished.

    Attributes:
        keys: Each swept key's values: numbers in SI, or texts.
        runs: The finished runs, by their index.
        statuses: Each run's status, such as `finished` or `pending`.
        tables: The names that `table` takes.
        maps: The names that `map` takes.
    """

    keys: dict[str, list[float] | list[str]]
    runs: dict[int, Result]
    statuses: list[str]
    tables: list[str]
    maps: list[str]

    def __init__(self, folder: Path) -> None:
        headings, *rows = read_csv(folder / "sweep.csv")
        _, *columns, _ = zip(*rows)
        self.keys = {key: _values_of(list(dict.fromkeys(cells))) for key, cells in zip(headings[1:-1], columns)}
        if np.prod([len(values) for values in self.keys.values()]) != len(rows):
            raise OutputError(f"{folder} repeats a value of a swept key; open its runs one by one")
        self.statuses = [row[-1] for row in rows]
        folders = {int(path.name): path for path in folder.iterdir() if path.name.isdecimal()}
        self.runs = {int(row[0]): StoredResult(folders[int(row[0])]) for row in rows if row[-1] == "finished"}
        self.tables = sorted({name for run in self.runs.values() for name in run.tables})
        self.maps = sorted({name for run in self.runs.values() for name in run.maps})

    def summary(self) -> xarray.Dataset:
        """The numbers of the runs' summaries, such as `steps` or `objective`."""

        def numbers_of(run: Result) -> xarray.Dataset:
            return xarray.Dataset({key: value for key, value in run.summary.items() if type(value) in (int, float)})

        return self._over_keys(numbers_of)

    def table(self, name: str) -> xarray.Dataset:
        """A monitor's columns, over the swept keys and `frequency`, `time` or the like.

        If those differ among the runs, as the frequencies of resonances do, they are columns too, over `row`.
        """
        known(name, self.tables, "table")
        tables = {run: run.table(name) for run in self.runs.values() if name in run.tables}
        scales = _shared_scales(list(tables.values()))
        return self._over_keys(lambda run: _laid_out(tables[run], scales) if run in tables else None)

    def map(self, name: str) -> xarray.Dataset:
        """`Result.map` of every run. If `x` differs among the runs, it is a variable over `x_index`, and so on."""
        known(name, self.maps, "map")
        return self._over_keys(lambda run: run.map(name) if name in run.maps else None)

    def frames(self) -> xarray.Dataset:
        """`Result.frames` of every run. Scales that differ are treated as in `map`."""
        return self._over_keys(Result.frames)

    def __repr__(self) -> str:
        return f"<stencilsim.Sweep over {list(self.keys)}: {len(self.runs)} of {len(self.statuses)} runs have finished>"

    def _over_keys(self, read: Callable[[Result], xarray.Dataset | None]) -> xarray.Dataset:
        parts = {index: part for index, run in self.runs.items() if (part := read(run)) is not None}
        if not parts:
            raise KeyError("no run of the sweep has finished")
        first = next(iter(parts.values()))
        for scale in [str(dim) for dim in first.dims if dim != "row"]:
            if not all(part[scale].equals(first[scale]) for part in parts.values()):
                parts = {index: _counted(part, scale) for index, part in parts.items()}
        template = xarray.concat(list(parts.values()), "run", data_vars="all", coords="minimal", join="outer")
        stacked = template.assign_coords(run=list(parts)).reindex(run=range(len(self.statuses)))
        # As in the stacked CSV files, a key gives way to a column of its name.
        keys = {f"params.{key}" if key in template.variables else key: values for key, values in self.keys.items()}
        lengths = [len(values) for values in keys.values()]
        fields = {
            name: ([*keys, *field.dims[1:]], field.values.reshape(*lengths, *field.shape[1:]), field.attrs)
            for name, field in stacked.items()
        }
        return xarray.Dataset(fields, {**keys, **template.coords})


def open(folder: str | os.PathLike[str]) -> Result | Sweep:
    """Reads the folder of a run or of a sweep, also one that an earlier version wrote.

    Raises:
        OutputError: The folder holds neither.
    """
    path = Path(folder)
    if (path / "summary.json").exists():
        return StoredResult(path)
    if (path / "sweep.csv").exists():
        return Sweep(path)
    raise OutputError(f"{path} has neither a summary.json nor a sweep.csv")


def _values_of(cells: list[str]) -> list[float] | list[str]:
    """The program writes no number with a leading 0, so 007 is a name."""
    number = r"-?(inf|(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?)"
    return [float(cell) for cell in cells] if all(re.fullmatch(number, cell) for cell in cells) else cells


def _shared_scales(tables: list[Table]) -> list[str]:
    """The first columns, if they tell the rows apart and are the same in all the tables."""
    first = tables[0]
    scales: list[str] = []
    for heading, column in first.items():
        if heading not in _SCALES or not all(np.array_equal(table.get(heading, []), column) for table in tables):
            break
        scales.append(heading)
    is_unique = scales and len(set(zip(*(first[scale] for scale in scales)))) == len(first[scales[0]])
    return scales if is_unique else []


def _counted(arrays: xarray.Dataset, scale: str) -> xarray.Dataset:
    """Makes a scale a variable over its index, since runs that do not share it would otherwise fill each other with gaps."""
    index = f"{scale}_index"
    return arrays.assign_coords({index: (scale, np.arange(arrays.sizes[scale]))}).swap_dims({scale: index}).reset_coords(scale)


def _laid_out(table: Table, scales: list[str]) -> xarray.Dataset:
    rows = xarray.Dataset({heading: ("row", column) for heading, column in table.items()})
    if not scales:
        return rows.assign_coords(row=np.arange(rows.sizes["row"]))
    if len(scales) == 1:
        return rows.swap_dims(row=scales[0])
    return rows.set_index(row=scales).unstack("row")
