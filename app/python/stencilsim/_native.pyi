from collections.abc import Callable, Sequence
from typing import Any, TypedDict

from numpy.typing import NDArray

# A name, values and a unit.
_Quantity = tuple[str, NDArray[Any], str]
# The scales, and then the fields on them.
_Stack = tuple[Sequence[_Quantity], Sequence[_Quantity]]
_Watch = Callable[[float, str], None]

class _Results(TypedDict):
    summary: str
    tables: dict[str, dict[str, NDArray[Any]]]
    maps: dict[str, _Stack]
    frames: _Stack | None
    setup: _Stack | None

version: str
format_version: int

def read_case_file(path: bytes, /) -> bytes: ...
def count_interrupts() -> int: ...

class Job:
    def __init__(
        self,
        text: bytes,
        source: bytes,
        overrides: list[str],
        files: dict[str, bytes],
        device: str,
        threads: int,
        gpu_memory: str | None,
    ) -> None: ...
    @property
    def design_shape(self) -> tuple[int, int] | None: ...
    def run_in_memory(self, watch: _Watch, /) -> _Results: ...
    def run_in_folder(self, folder: bytes, force: bool, resume: bool, watch: _Watch, /) -> None: ...
    def take_notes(self) -> list[str]: ...
