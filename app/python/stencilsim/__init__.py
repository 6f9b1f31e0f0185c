"""FDTD and phase-field simulation in this process, with the solver of the `stencilsim` command.

`run` solves a case, `Design` gives the gradients of a design's objective, and `open` reads a stored run or sweep.
"""

from stencilsim._native import version as __version__
from stencilsim.design import Design
from stencilsim.errors import BlowUp, CaseError, CaseWarning, DeviceError, OutputError
from stencilsim.result import Result
from stencilsim.running import run
from stencilsim.sweep import Sweep, open

__all__ = [
    "BlowUp",
    "CaseError",
    "CaseWarning",
    "Design",
    "DeviceError",
    "OutputError",
    "Result",
    "Sweep",
    "__version__",
    "open",
    "run",
]
