"""Turns a case and its overrides from Python's values into the text that the solver reads."""

import hashlib
import io
import json
import math
import numbers
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray
from numpy.typing import NDArray

from stencilsim import _native
from stencilsim.errors import CaseError

CaseLike = str | os.PathLike[str] | Mapping[str, Any]
Overrides = Mapping[str, Any]
_MOST_COORDINATES = 3


class CaseText:
    """Arrays that stand for files become bytes in `files`, under names that follow from their contents."""

    def __init__(self, case: CaseLike, overrides: Overrides) -> None:
        if not isinstance(overrides, Mapping):
            raise CaseError('the overrides must be a dict, such as {"time.end": 10}')
        self.files: dict[str, bytes] = {}
        if isinstance(case, Mapping):
            self.source = b"<dict>"
            self.text = self._flow(case, "").encode()
        else:
            self.source = os.fsencode(case)
            self.text = _native.read_case_file(self.source)
        self.overrides = [f"{key}={value if _is_flow(value) else self._flow(value, key)}" for key, value in overrides.items()]

    def _flow(self, value: object, path: str) -> str:
        """A value as YAML in flow style. `path` is its dotted key."""
        if _is_array(value) and (path == "file" or path.endswith(".file")):
            return self._flow(self._hold(value, path), path)
        if isinstance(value, Mapping):
            entries = (
                f"{self._flow(str(key), path)}: {self._flow(item, f'{path}.{key}' if path else str(key))}"
                for key, item in value.items()
            )
            return "{" + ", ".join(entries) + "}"
        if isinstance(value, (list, tuple, range)):
            return "[" + ", ".join(self._flow(item, f"{path}.{i}") for i, item in enumerate(value)) + "]"
        if isinstance(value, (str, os.PathLike)):
            return json.dumps(os.fspath(value), ensure_ascii=False)
        if value is None:
            return "none"
        if isinstance(value, (bool, np.bool_)):
            return "true" if value else "false"
        if isinstance(value, numbers.Integral):
            return str(int(value))
        if isinstance(value, numbers.Real):
            if math.isnan(value):
                raise CaseError(f"{path} is nan, not a number")
            return repr(float(value))
        if hasattr(value, "__array__"):
            array = numbers_of(value, path)
            # The only tables in a case are lists of points.
            if array.ndim > 1 and array.shape[-1] > _MOST_COORDINATES:
                raise CaseError(f"{path} cannot be an array; give that as a `file`, as in {{'file': array}} for an initial "
                                "field, or {'shape': 'image', 'file': array} for a shape")  # fmt: skip
            return self._flow(array.tolist(), path)
        raise CaseError(f"{path} cannot be a {type(value).__name__}")

    def _hold(self, array: Any, path: str) -> str:
        """Returns the name under which the solver finds the array."""
        stream = io.BytesIO()
        values = numbers_of(array, path)
        is_waveform = path.endswith("waveform.file")
        if is_waveform:
            if values.ndim != 2 or values.shape[1] != 2:
                raise CaseError(f"{path} must have two columns, of time and value, but has the shape {values.shape}")
            # A DataFrame's headings may give the columns' order and units, as those of a file do.
            headings = [json.dumps(one, ensure_ascii=False) for one in getattr(array, "columns", ()) if isinstance(one, str)]
            stream.write(",".join(headings or ["time", "value"]).encode() + b"\n")
            np.savetxt(stream, values, fmt="%.17g", delimiter=",")
        else:
            np.save(stream, np.array(values, float, order="C"))
        content = stream.getvalue()
        name = f"array-{hashlib.sha256(content).hexdigest()[:16]}.{'txt' if is_waveform else 'npy'}"
        self.files[name] = content
        return name


def numbers_of(value: Any, path: str) -> NDArray[Any]:
    """A DataArray is put into the solver's order. What plain numbers would lose is refused."""
    if isinstance(value, xarray.DataArray):
        if {"x", "y"} <= set(value.dims):
            axes = [axis for axis in "zyx" if axis in value.dims]
            value = value.transpose(..., *axes).sortby([axis for axis in axes if axis in value.coords])
        elif value.ndim > 1 and value.dims != tuple(f"dim_{i}" for i in range(value.ndim)):
            raise CaseError(f"{path} has the dimensions {value.dims}; rename them to x, y and z, or give its .values")
        if value.attrs.get("units") in ("%", "percent") or {"scale_factor", "add_offset"} & set(value.attrs):
            raise CaseError(f"{path} is packed or in percent; give the plain values")
    if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        raise CaseError(f"{path} has masked entries; fill them first")
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise CaseError(f"{path} must hold real numbers, not {array.dtype}")
    return array


def _is_array(value: object) -> bool:
    return isinstance(value, (list, tuple)) or (hasattr(value, "__array__") and not isinstance(value, str))


def _is_flow(value: object) -> bool:
    """Whether it is a list or a map as the command line takes them."""
    return isinstance(value, str) and value.lstrip().startswith(("[", "{"))
