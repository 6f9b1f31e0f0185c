"""Runs a case."""

import logging
import operator
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tqdm.auto import tqdm

from stencilsim import _native
from stencilsim.case_text import CaseLike, CaseText, Overrides
from stencilsim.errors import CaseError, CaseWarning, DeviceError
from stencilsim.result import HeldResult, Result, StoredResult

_MOST_THREADS = 4096
# The processes that have started threads or a GPU, neither of which works in a fork of them.
_unforkable: set[int] = set()


def run(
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
) -> Result:
    """Runs a case in this process, with the command's bits. Other threads may run meanwhile.

    Args:
        case: The path of a YAML case, or a dict with its keys. An array may stand for a `file`.
        overrides: Values by the command line's dotted keys, such as `{"geometry.0.radius": "5 um"}`.
        device: `auto`, `cpu`, `cuda`, `cuda:N` or `reference`.
        threads: The CPU threads. The default is all the cores that this process may use.
        gpu_memory: The most GPU memory to use, such as `4GiB`.
        progress: Whether a bar is shown after the first second. By default it is, on a terminal or in a notebook.
        out: A folder for the command's files. Without one, nothing is written.
        force: Replaces earlier results in that folder.
        resume: Goes on from that folder's checkpoint.

    Raises:
        CaseError: The case, an override or the folder was refused.
        BlowUp: The solution diverged.
        KeyboardInterrupt: Ctrl-C was pressed. With `out`, a checkpoint has been written.
    """
    result = Runner(device, threads, gpu_memory, progress, out, force, resume).run(case, overrides or {})
    warn_of(result)
    return result


def warn_of(result: Result) -> None:
    """To be called from a public function, whose caller the warnings name."""
    for text in result.summary["warnings"]:
        warnings.warn(text, CaseWarning, stacklevel=3)


def _interrupts() -> int:
    """Counts the presses of Ctrl-C that raise KeyboardInterrupt in the main thread, for the other threads."""
    is_main = threading.current_thread() is threading.main_thread()
    return 0 if is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler else _native.count_interrupts()


@dataclass(frozen=True)
class Runner:
    """How cases are to be run: see `run`."""

    device: str
    threads: int | None
    gpu_memory: str | None
    progress: bool | None
    out: str | os.PathLike[str] | None
    force: bool
    resume: bool

    def __post_init__(self) -> None:
        if self.threads is not None and not 1 <= operator.index(self.threads) <= _MOST_THREADS:
            raise CaseError(f"threads must lie between 1 and {_MOST_THREADS}")
        if self.force and self.resume:
            raise CaseError("force and resume exclude each other")
        if self.out is None and (self.force or self.resume):
            raise CaseError("force and resume need a folder; name it with out")
        if self.out == "":
            raise CaseError("out must name a folder")

    def read(self, case: CaseLike, overrides: Overrides) -> _native.Job:
        if _unforkable - {os.getpid()}:
            raise DeviceError("this process is a fork of one that has run a case; use the start method 'spawn'")
        if (self.device, self.threads) != ("cpu", 1):
            _unforkable.add(os.getpid())
        given = CaseText(case, overrides)
        hardware = str(self.device), self.threads or 0, None if self.gpu_memory is None else str(self.gpu_memory)
        return _native.Job(given.text, given.source, given.overrides, given.files, *hardware)

    def run(self, case: CaseLike, overrides: Overrides) -> Result:
        interrupts = _interrupts()
        job = self.read(case, overrides)
        with self._watching(job, interrupts) as watch:
            if self.out is None:
                return HeldResult(job.run_in_memory(watch))
            job.run_in_folder(os.fsencode(self.out), bool(self.force), bool(self.resume), watch)
            return StoredResult(Path(self.out))

    @contextmanager
    def _watching(self, job: _native.Job, interrupts: int) -> Iterator[Callable[[float, str], None]]:
        def log_notes() -> None:
            for note in job.take_notes():
                logging.getLogger("stencilsim").info("%s", note)

        def watch(fraction: float, details: str) -> None:
            if _interrupts() > interrupts:
                raise KeyboardInterrupt
            log_notes()
            bar.set_postfix_str(details, refresh=False)
            bar.update(fraction - bar.n)

        layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        is_hidden = None if self.progress is None else not self.progress
        with tqdm(total=1, bar_format=layout, delay=1, leave=False, miniters=0, disable=is_hidden) as bar:
            try:
                yield watch
            finally:
                log_notes()
