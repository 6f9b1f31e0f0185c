"""Finds the code blocks of a Markdown page, and says what each one is.

A block is fenced, and names its language:

    yaml      a whole case, which is run
    sh        commands, which are run in the page's own folder, in the page's order
    python    a script, which is run there too
    text      a synopsis or a diagram

A comment on the line before it may say more, as in <!-- test: with time.end=10; exits 4 -->

    into FILE     saves it. YAML without a `model` is a fragment, whose top-level keys replace those of FILE
    with WORDS    adds these to each call that takes a case, and to `bench`, to shorten it
    exits N       its exit status
    prints        it shows lines of what the last command printed. Numbers hold to their last digit, and ... is anything
    from FILE     it is quoted from this file of the repository
    needs WHAT    gpu: it runs only where there is one. build, root, network, slurm, cluster or hours: it never runs

Commands that do not run, and those in running text, must still name options and files that exist.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

NEEDS = {"gpu", "build", "root", "network", "slurm", "cluster", "hours"}
# Nothing else runs, so that a block that installs or submits something cannot do so for want of a marker.
COMMANDS = {"stencilsim", "build/stencilsim", "scripts/sweep-loop.sh", "scripts/sweep-parallel.sh", "mpirun", "pvpython",
            "xvfb-run", "jq", "cat", "cmp", "cp", "cut", "diff", "echo", "grep", "head", "ls", "mkdir", "tail"}  # fmt: skip


class DocsError(Exception):
    """What a page shows is not so, or cannot be tested."""


class Kind(Enum):
    CASE = auto()
    FILE = auto()
    COMMANDS = auto()
    SCRIPT = auto()
    OUTPUT = auto()
    QUOTE = auto()
    NOT_RUN = auto()


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    marks: dict[str, str]

    def error(self, message: str) -> DocsError:
        return DocsError(f"{self.place}: {message}")

    @property
    def is_whole_case(self) -> bool:
        return re.search(r"^model:", self.text, re.MULTILINE) is not None

    @property
    def needs(self) -> set[str]:
        return set(self.marks.get("needs", "").replace(",", " ").split())

    @property
    def kind(self) -> Kind:
        if unknown := (set(self.marks) - {"into", "with", "exits", "prints", "from", "needs"}) | (self.needs - NEEDS):
            raise self.error(f"unknown in the marker: {', '.join(sorted(unknown))}")
        if "from" in self.marks:
            return Kind.QUOTE
        if "prints" in self.marks:
            return Kind.OUTPUT
        if self.language == "yaml" and (self.is_whole_case or "into" in self.marks):
            return Kind.CASE
        if "into" in self.marks:
            return Kind.FILE
        if self.needs - {"gpu"} or self.language == "text":
            return Kind.NOT_RUN
        if self.language == "python":
            return Kind.SCRIPT
        if self.language != "sh":
            raise self.error(f"cannot classify this '{self.language}' block; see tests/docs/pages.py")
        for words in commands_in(self.text):
            if words[0] not in COMMANDS:
                raise self.error(f"'{words[0]}' is not run without a marker that says what it needs; see tests/docs/pages.py")
        return Kind.COMMANDS


@dataclass(frozen=True)
class Page:
    blocks: list[Block]
    # The lines outside the blocks, each with its place as FILE:LINE.
    prose: list[tuple[str, str]]

    def spans(self) -> Iterator[Block]:
        for place, line in self.prose:
            for span in re.findall(r"`([^`]+)`", line):
                yield Block(place, "", span, {})

    def anchors(self) -> set[str]:
        titles = (line.lstrip("#").strip().lower() for _, line in self.prose if re.match(r"#+ ", line))
        return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}

    def links(self) -> Iterator[tuple[str, str]]:
        for place, line in self.prose:
            for target in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]*`", "", line)):
                if "://" not in target:
                    yield place, target


def commands_in(text: str) -> Iterator[list[str]]:
    """The words of each simple command, without the variables that it sets."""
    for line in text.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line + "\n;", posix=True, punctuation_chars=";&|")
        lexer.whitespace_split = True
        words: list[str] = []
        for word in lexer:
            if not set(word) <= set(";&|"):
                if words or not re.match(r"\w+=", word):
                    words.append(word)
            elif words:
                yield words
                words = []


def read_marks(line: str) -> dict[str, str]:
    found = re.fullmatch(r"<!-- test:(.*)-->", line.strip())
    marks = (mark.strip().partition(" ") for mark in (found[1].split(";") if found else ()))
    return {name: value for name, _, value in marks}


def read_page(path: Path) -> Page:
    page = Page([], [])
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    before = ""
    for number, line in lines:
        place = f"{path}:{number}"
        if fence := re.fullmatch(r"( *)(```+|~~~+) *(.*)", line):
            text = ""
            for _, inner in lines:
                if inner.strip() == fence[2]:
                    break
                text += inner.removeprefix(fence[1]) + "\n"
            else:
                raise DocsError(f"{place}: this block never ends")
            page.blocks.append(Block(place, fence[3], text, read_marks(before)))
        elif read_marks(before):
            raise DocsError(f"{place}: a block must follow the marker at once")
        elif line.startswith(("    ", "\t")) and line.strip() and not before.strip():
            raise DocsError(f"{place}: cannot classify an indented block; fence it, as tests/docs/pages.py says")
        else:
            page.prose.append((place, line))
        before = line
    return page
