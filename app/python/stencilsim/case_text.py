"""Turns a case and its overrides from Python's values into the text that the solver reads."""

import hashlib
import io
import json
import numbers
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stencilsim import _native
from stencilsim.errors import CaseError

CaseLike = str | os.PathLike[str] | Mapping[str, Any]
Overrides = Mapping[str, Any]


class CaseText:
    """Arrays that stand for files become bytes in `files`, under the names that they would have in `folder`."""

    def __init__(self, case: CaseLike, overrides: Overrides, folder: Path | None) -> None:
        self.files: dict[str, bytes] = {}
        self._folder = Path("/(memory)") if folder is None else folder.absolute()
        if isinstance(case, Mapping):
            self.source = b"<dict>"
            self.text = self._flow(case, "").encode()
        else:
            self.source = os.fsencode(case)
            self.text = _native.read_case_file(self.source)
        # A text is read as on the command line, so it may be YAML itself.
        self.overrides = [
            f"{key}={value if isinstance(value, str) else self._flow(value, key)}" for key, value in overrides.items()
        ]

    def store_files(self) -> None:
        """Writes the arrays into the folder, so that its case.yaml repeats the run. A name says what its file holds."""
        for name, content in self.files.items():
            file = Path(name)
            file.parent.mkdir(parents=True, exist_ok=True)
            if not file.exists():
                file.write_bytes(content)
            elif file.read_bytes() != content:
                raise CaseError(f"{file} no longer holds the array that it is named after; move it away")

    def _flow(self, value: object, path: str) -> str:
        """A value as YAML in flow style. `path` is its dotted key."""
        if _is_array(value) and (path == "file" or path.endswith(".file")):
            return self._flow(self._hold(_numbers_of(value, path), path), path)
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
            return "null"
        if isinstance(value, (bool, np.bool_)):
            return "true" if value else "false"
        if isinstance(value, numbers.Integral):
            return str(int(value))
        if isinstance(value, numbers.Real):
            return repr(float(value))
        if hasattr(value, "__array__"):
            return self._flow(_numbers_of(value, path).tolist(), path)
        raise CaseError(f"{path} cannot be a {type(value).__name__}")

    def _hold(self, array: NDArray[Any], path: str) -> str:
        """Returns the name under which the solver finds the array."""
        stream = io.BytesIO()
        is_waveform = path.endswith("waveform.file")
        if is_waveform:
            if array.ndim != 2 or array.shape[1] != 2:
                raise CaseError(f"{path} must have two columns, of time and value, but has the shape {array.shape}")
            np.savetxt(stream, array, fmt="%.17g", delimiter=",", header="time,value", comments="")
        else:
            np.save(stream, np.array(array, float, order="C"))
        content = stream.getvalue()
        name = self._folder / "arrays" / f"{hashlib.sha256(content).hexdigest()[:16]}.{'csv' if is_waveform else 'npy'}"
        self.files[str(name)] = content
        return str(name)


def _is_array(value: object) -> bool:
    return isinstance(value, (list, tuple)) or (hasattr(value, "__array__") and not isinstance(value, str))


def _numbers_of(value: Any, path: str) -> NDArray[Any]:
    """Labelled axes are put in the solver's order, and masked entries are refused."""
    if {"x", "y"} <= set(getattr(value, "dims", ())):
        value = value.transpose(..., "y", "x")
        value = value.sortby([axis for axis in "yx" if axis in value.coords])
    if np.ma.is_masked(value):
        raise CaseError(f"{path} has masked entries; fill them first")
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise CaseError(f"{path} must hold real numbers, not {array.dtype}")
    return array
