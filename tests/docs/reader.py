"""Does what a page says, as its reader would, in a folder that looks like a built checkout."""

from __future__ import annotations

import functools
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

from pages import Block, Kind, Page, commands_in

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ["STENCILSIM"]).resolve())
# Empty for a build without MPI.
MPIRUN = os.environ.get("STENCILSIM_MPIRUN", "")
SECONDS_FOR_A_BLOCK = 300
NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)"
IMPLIED_MODULES = {"xarray": ["h5netcdf", "dask"]}
OPTIONAL_TOOLS = {"scripts/sweep-parallel.sh": "parallel", "pvpython": "pvpython", "xvfb-run": "xvfb-run", "jq": "jq"}
STAND_IN = """#!/bin/bash
case $1 in new | keys | devices | --help | --version) DOCS_WORDS= ;; esac
eval "exec {program} \\"\\$@\\" $DOCS_WORDS"
"""


@functools.cache
def ask(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *words], capture_output=True, text=True, check=False)


def has_gpu() -> bool:
    return ask("check", str(ROOT / "configs/spinodal.yaml"), "--device", "cuda").returncode == 0


def top_level_keys(case: str) -> dict[str, str]:
    parts = re.split(r"^(?=\w+:)", case, flags=re.MULTILINE)
    return {part.partition(":")[0]: part for part in parts}


def shows(shown: str, printed: str) -> bool:
    """Whether a line of a page stands for a printed one. A whole number is exact."""
    parts = re.split(NUMBER, " ".join(shown.split()))
    texts = (".*?".join(map(re.escape, text.split("..."))) for text in parts[::2])
    found = re.fullmatch(NUMBER.join(texts), " ".join(printed.split()))
    if found is None:
        return False
    for number, true in zip(map(Decimal, parts[1::2]), map(Decimal, found.groups()), strict=True):
        last_digit = int(number.as_tuple().exponent)
        if abs(number - true) > (Decimal(10) ** last_digit if last_digit else 0):
            return False
    return True


def arguments_of_program(words: list[str]) -> list[str] | None:
    if words[0] in ("mpirun", "srun"):
        words = words[next((i for i, word in enumerate(words) if Path(word).name == "stencilsim"), 0) :]
    return words[1:] if words[0] in ("stencilsim", "build/stencilsim") else None


def check_names(block: Block, text: str) -> None:
    """Fails if the text names a command, an option or a file of the repository that does not exist."""
    for path in re.findall(r"(?<![\w/])(?:configs|scripts)/[a-z][\w.-]*\w", text):
        if not (ROOT / path).exists():
            raise block.error(f"there is no {path}")
    for line in text.replace("\\\n", " ").splitlines():
        for words in commands_in(line) if re.search(r"stencilsim ", line) else ():
            if arguments := arguments_of_program(words):
                command = arguments[:1] if re.fullmatch("[a-z]+", arguments[0]) else []
                usage = ask(*command, "--help").stdout
                if " ".join(["Usage: stencilsim", *command]) not in usage:
                    raise block.error(f"there is no command '{arguments[0]}'")
                for option in re.findall(r"(?<![\w-])--[a-z-]+", " ".join(arguments)):
                    if not re.search(rf"{option}(?![\w-])", usage):
                        raise block.error(f"there is no option {option}")


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runs = 0
        self.skipped: list[str] = []
        # The last command's output, or None if that command could not be run.
        self.printed: str | None = ""
        for name in ("configs", "scripts"):
            shutil.copytree(ROOT / name, folder / name)
        programs = folder / "build"
        programs.mkdir()
        (programs / "stencilsim").write_text(STAND_IN.format(program=shlex.quote(PROGRAM)))
        if MPIRUN:
            (programs / "mpirun").write_text(f'#!/bin/sh\nexec {shlex.quote(MPIRUN)} "$@"\n')
        for program in programs.iterdir():
            program.chmod(0o755)
        self.environment = {
            **os.environ,
            "PATH": f"{programs}:{os.environ['PATH']}",
            "STENCILSIM": str(programs / "stencilsim"),
            "STENCILSIM_TUNING": str(folder / "tuning.json"),
            "MPLBACKEND": "agg",
            "OMP_NUM_THREADS": "1",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        }

    def follow(self, page: Page) -> None:
        kinds = [block.kind for block in page.blocks]
        for index, (block, kind) in enumerate(zip(page.blocks, kinds, strict=True)):
            match kind:
                case Kind.CASE:
                    self.try_case(block, page.blocks[index + 1 :])
                case Kind.FILE:
                    (self.folder / block.marks["into"]).write_text(block.text, encoding="utf-8")
                case Kind.COMMANDS:
                    check_names(block, block.text)
                    self.run(block, ["bash", "-e", "-o", "pipefail", "-c", block.text], self.missing_tools(block))
                case Kind.SCRIPT:
                    self.run(block, [sys.executable, "-c", block.text], self.missing_modules(block))
                case Kind.OUTPUT:
                    self.compare_output(block)
                case Kind.QUOTE:
                    self.compare_quote(block)
                case Kind.NOT_RUN:
                    check_names(block, block.text)
                    if block.needs:
                        self.printed = None
        for span in page.spans():
            self.try_span(span)

    def run(self, block: Block, command: list[str], missing: list[str]) -> None:
        if "gpu" in block.needs and not has_gpu():
            missing = [*missing, "a GPU"]
        if missing:
            self.skipped.append(f"{block.place}: skipped without {', '.join(missing)}")
            self.printed = None
            return
        environment = {**self.environment, "DOCS_WORDS": block.marks.get("with", "")}
        if block.language == "sh":
            environment["HOME"] = str(self.folder)
        if "gpu" not in block.needs:
            environment["CUDA_VISIBLE_DEVICES"] = ""
        done = subprocess.run(command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, encoding="utf-8", timeout=SECONDS_FOR_A_BLOCK, check=False)  # fmt: skip
        self.runs += 1
        self.printed = done.stdout
        if done.returncode != int(block.marks.get("exits", 0)):
            raise block.error(f"it exits with {done.returncode}:\n{done.stdout}")

    def try_case(self, block: Block, later: list[Block]) -> None:
        """Saves a case and runs it, unless the page runs it next. A case that a test cannot run is only validated."""
        name = block.marks.get("into", "case.yaml")
        file = self.folder / name
        if not block.is_whole_case and not file.exists():
            raise block.error(f"there is no {name} for this fragment to go into")
        base = "" if block.is_whole_case else file.read_text(encoding="utf-8")
        file.write_text("".join((top_level_keys(base) | top_level_keys(block.text)).values()), encoding="utf-8")
        if block.needs - {"gpu"}:
            self.run(block, ["stencilsim", "sweep", name, "--count"], [])
        elif not (later and later[0].kind is Kind.COMMANDS and name in later[0].text):
            self.run(block, ["stencilsim", name, "--force", "-o", f"out/.{file.stem}"], [])

    def try_span(self, span: Block) -> None:
        """Checks a command in running text. If it names a case of the folder, its overrides are validated too."""
        check_names(span, span.text)
        found = re.fullmatch(r"stencilsim (?:sweep |check )?((\S+\.yaml).*)", span.text)
        if found and (self.folder / found[2]).exists() and not re.search(r"\.\.\.|\b[A-Z]{3,}\b", found[1]):
            self.run(span, ["bash", "-c", f"stencilsim sweep --count {found[1]}"], [])

    @staticmethod
    def missing_tools(block: Block) -> list[str]:
        words = {word for command in commands_in(block.text) for word in command}
        missing = [tool for word, tool in OPTIONAL_TOOLS.items() if word in words and not shutil.which(tool)]
        return [*missing, "MPI"] if "mpirun" in words and not MPIRUN else missing

    @staticmethod
    def missing_modules(block: Block) -> list[str]:
        modules = re.findall(r"^(?:import|from) (\w+)", block.text, re.MULTILINE)
        modules += [implied for module in modules for implied in IMPLIED_MODULES.get(module, ())]
        return [module for module in modules if importlib.util.find_spec(module) is None]

    def compare_output(self, block: Block) -> None:
        if self.printed is None:
            return
        printed = iter(self.printed.splitlines())
        for line in block.text.splitlines():
            if not any(shows(line, candidate) for candidate in printed):
                raise block.error(f"'{line}' is not among what was printed:\n{self.printed}")

    @staticmethod
    def compare_quote(block: Block) -> None:
        file = ROOT / block.marks["from"]
        if not file.is_file():
            raise block.error(f"there is no {block.marks['from']}")
        source = (line.strip() for line in file.read_text(encoding="utf-8").splitlines())
        for line in map(str.strip, block.text.splitlines()):
            if line not in ("", "...", "// ...", "# ...") and line not in source:
                raise block.error(f"'{line}' is not in {block.marks['from']}, or not in this order")
