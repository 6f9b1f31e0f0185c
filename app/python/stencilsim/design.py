"""A design's objective as a function, for optimisers of your own."""

import copy
import dataclasses
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stencilsim.case_text import CaseLike, Overrides, numbers_of
from stencilsim.errors import CaseError
from stencilsim.result import Result
from stencilsim.running import Runner, warn_of


class Design:
    """A case with a `design`. It takes the arguments of `run`, and checks the case at once.

    A density is used as it stands, with no filter, projection or symmetry. With `out`, each call replaces the
    results of the one before.

    Attributes:
        shape: The pixels, as (NY, NX).
    """

    shape: tuple[int, int]

    def __init__(
        self,
        case: CaseLike,
        overrides: Overrides | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        gpu_memory: str | None = None,
        progress: bool | None = None,
        out: str | os.PathLike[str] | None = None,
        force: bool = False,
        resume: bool = False,
    ) -> None:
        # Later changes to the caller's dicts or working folder must not change the objective.
        self._case: CaseLike = copy.deepcopy(case) if isinstance(case, Mapping) else os.path.abspath(case)
        self._overrides = copy.deepcopy(dict(overrides or {}))
        self._runner = Runner(device, threads, gpu_memory, progress, out, force, resume)
        shape = self._runner.read(self._case, self._overrides).design_shape
        if shape is None:
            raise CaseError("the case has no 'design'")
        self.shape = shape

    def value_and_grad(self, density: ArrayLike) -> tuple[float, NDArray[np.float64]]:
        """The objective, which is to be maximised, and its derivative by each pixel: `stencilsim gradient`.

        Args:
            density: Values from 0 to 1, as [y, x].
        """
        # Frames that nobody can read would only take time.
        unwanted = {"snapshots": "none"} if self._runner.out is None else {}
        result = self._run(density, {"design.task": "gradient", **unwanted})
        warn_of(result)
        value = result.summary["objective"]
        return np.nan if value is None else value, result.map("gradient")["gradient"].values.copy()

    def run(self, density: ArrayLike) -> Result:
        """An ordinary run at this density, with all its monitors. Its summary has the `objective`."""
        result = self._run(density, {"design.task": "run"})
        warn_of(result)
        return result

    def _run(self, density: ArrayLike, changes: dict[str, Any]) -> Result:
        pixels = numbers_of(density, "the density")
        if pixels.shape != self.shape:
            raise CaseError(f"the density has the shape {pixels.shape}, but must have (NY, NX) = {self.shape}")
        changes = {**changes, "design.initial": {"file": pixels}}
        # Overrides act in their order, and these come last.
        others = {key: value for key, value in self._overrides.items() if key not in changes}
        result = self._runner.run(self._case, others | changes)
        self._runner = dataclasses.replace(self._runner, force=self._runner.out is not None, resume=False)
        return result
