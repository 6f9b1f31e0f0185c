"""The results of one run, in memory or in a folder."""

import abc
import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray
from numpy.typing import NDArray

from stencilsim import _native
from stencilsim.errors import OutputError

Table = dict[str, NDArray[np.float64]]
# A name, values and a unit.
Quantity = tuple[str, NDArray[Any], str]
# The scales, and then the fields on them.
Stack = tuple[Sequence[Quantity], Sequence[Quantity]]


class Result(abc.ABC):
    """What a run has found.

    Attributes:
        summary: The contents of summary.json, such as `steps`, `warnings` and a design's `objective`.
        tables: The names that `table` takes.
        maps: The names that `map` takes.
    """

    summary: dict[str, Any]
    tables: list[str]
    maps: list[str]

    def table(self, name: str) -> Table:
        """The columns of a monitor's CSV file, by their headings."""
        return self._table(known(name, self.tables, "table"))

    def map(self, name: str) -> xarray.Dataset:
        """The complex phasors of a `field-map` or a `projection` over (frequency, y, x), or a design's arrays."""
        arrays = _dataset_of(self._map(known(name, self.maps, "map")))
        for real in [str(field) for field in arrays if str(field).endswith("_re")]:
            field = real.removesuffix("_re")
            arrays[field] = arrays[real].copy(data=arrays[real].values + 1j * arrays[f"{field}_im"].values)
            arrays = arrays.drop_vars([real, f"{field}_im"])
        # A design's files have a time only for ParaView's sake.
        return arrays.isel(time=0, drop=True) if "time" in arrays.dims else arrays

    def frames(self) -> xarray.Dataset:
        """The snapshots: each stored field over (time, y, x), or (time, z, y, x)."""
        return _dataset_of(_if_stored(self._frames()))

    def setup(self) -> xarray.Dataset:
        """The `epsilon` or the `domain` on the snapshots' points, over (y, x) or (z, y, x)."""
        return _dataset_of(_if_stored(self._setup())).isel(time=0, drop=True)

    def __repr__(self) -> str:
        return f"<stencilsim.Result: {self.summary['status']}, with the tables {self.tables} and the maps {self.maps}>"

    @abc.abstractmethod
    def _table(self, name: str) -> Table: ...

    @abc.abstractmethod
    def _map(self, name: str) -> Stack: ...

    @abc.abstractmethod
    def _frames(self) -> Stack | None: ...

    @abc.abstractmethod
    def _setup(self) -> Stack | None: ...


class HeldResult(Result):
    """Its arrays are handed out without a copy, and so are read-only."""

    def __init__(self, results: "_native._Results") -> None:
        self._results = results
        self.summary = json.loads(results["summary"])
        self.tables = list(results["tables"])
        self.maps = list(results["maps"])
        for stack in (results["frames"], results["setup"], *results["maps"].values()):
            for _, values, _ in stack[1] if stack else ():
                values.flags.writeable = False

    def _table(self, name: str) -> Table:
        return {heading: column.copy() for heading, column in self._results["tables"][name].items()}

    def _map(self, name: str) -> Stack:
        return self._results["maps"][name]

    def _frames(self) -> Stack | None:
        return self._results["frames"]

    def _setup(self) -> Stack | None:
        return self._results["setup"]


class StoredResult(Result):
    """Reads a folder's files when they are asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._summary_bytes = (folder / "summary.json").read_bytes()
        self.summary = json.loads(self._summary_bytes)
        if self.summary.get("format", 0) not in range(1, _native.format_version + 1):
            raise OutputError(f"{folder} is not a run of a format that version {_native.version} reads")
        self.tables = sorted(file.stem for file in folder.glob("*.csv"))
        self.maps = sorted({file.stem for file in folder.glob("*.h5")} - {"setup", "checkpoint"})

    def _table(self, name: str) -> Table:
        with self._same_run():
            headings, *rows = read_csv(self._folder / f"{name}.csv")
        return dict(zip(headings, np.array(rows, float).reshape(-1, len(headings)).T.copy()))

    def _map(self, name: str) -> Stack:
        with self._same_run():
            return _read_stack(self._folder / f"{name}.h5")

    def _frames(self) -> Stack | None:
        with self._same_run():
            frames = [_read_stack(file) for file in sorted(self._folder.glob(f"snapshots/{'[0-9]' * 6}.h5"))]
        if not frames:
            return None
        times = _joined(scales[0] for scales, _ in frames)
        return [times, *frames[0][0][1:]], [_joined(field) for field in zip(*(fields for _, fields in frames))]

    def _setup(self) -> Stack | None:
        file = self._folder / "setup.h5"
        with self._same_run():
            return _read_stack(file) if file.exists() else None

    @contextmanager
    def _same_run(self) -> Iterator[None]:
        """Refuses what has been read if another run has taken the folder. Each run's summary has its own times."""
        try:
            yield
        finally:
            file = self._folder / "summary.json"
            if not file.exists() or file.read_bytes() != self._summary_bytes:
                raise OutputError(
                    f"{self._folder} has been replaced, continued or moved since this result was opened. "
                    "Open it again, or give each run its own folder"
                )


def known(name: str, names: Sequence[str], kind: str) -> str:
    if name not in names:
        raise KeyError(f"there is no {kind} {name!r}; the {kind}s are {list(names)}")
    return name


def read_csv(file: Path) -> list[list[str]]:
    """Leaves out a last row that a running or killed run has not finished."""
    text = file.read_text(encoding="utf-8")
    rows = csv.reader(text[: text.rfind("\n") + 1].splitlines(keepends=True))
    # An apostrophe keeps a spreadsheet from taking a text for a formula.
    return [[cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell for cell in row] for row in rows]


def _if_stored(stack: Stack | None) -> Stack:
    if stack is None:
        raise KeyError("the run has stored no snapshots")
    return stack


def _dataset_of(stack: Stack) -> xarray.Dataset:
    scales, fields = stack
    axes = [name for name, _, _ in scales]
    return xarray.Dataset(
        {name: (axes, values, {"units": unit}) for name, values, unit in fields},
        {name: (name, values, {"units": unit}) for name, values, unit in scales},
    )


def _joined(parts: Iterable[Quantity]) -> Quantity:
    names, values, units = zip(*parts)
    return names[0], np.concatenate(values), units[0]


def _read_stack(path: Path) -> Stack:
    def read(dataset: h5py.Dataset) -> Quantity:
        return dataset.name.lstrip("/"), dataset[()], np.asarray(dataset.attrs["units"]).astype(str).item()

    # Cluster file systems often have no locks.
    with h5py.File(path, "r", locking=False) as file:
        fields = [dataset for dataset in file.values() if not h5py.h5ds.is_scale(dataset.id)]
        return [read(axis[0]) for axis in fields[0].dims], [read(field) for field in fields]
