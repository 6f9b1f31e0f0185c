#!/usr/bin/env python3
"""Prints docs/keys.md, from the program's JSON Schema.

scripts/key_reference.py build/stencilsim > docs/keys.md
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

Schema = dict[str, Any]

INTRODUCTION = """\
# Keys

<!-- Do not edit. scripts/key_reference.py build/stencilsim > docs/keys.md -->

Every key of a case. `stencilsim keys PATH` prints the same in a terminal. Any number may be a [formula](case-file.md#numbers), and the units
in brackets apply to FDTD with `units: si`. [FDTD](fdtd.md), [Ports and beams](ports-and-beams.md), [Periodic structures](periodic.md),
[Cahn-Hilliard](cahn-hilliard.md) and [Typed equations](equations.md) give the equations behind the keys, and the columns
that each monitor writes.
"""
MODEL_TITLES = {"fdtd": "FDTD", "cahn-hilliard": "Cahn-Hilliard", "equations": "Equations"}
SHAPE_TAG = "shape"
SHAPES_TITLE = "Shapes"
# Keys that stand together in many places, and are spelt out once.
GROUPS = {"Schedules": ("every", "times", "count", "log"), "Frequencies": ("frequencies", "wavelengths")}
SYMBOLS = {">=": "≥", "<=": "≤", "|": "\\|", "<": "\\<", "*": "\\*"}


@dataclass(frozen=True)
class Key:
    """A key, or one variant of a mapping whose other keys depend on its `tag`."""

    name: str
    meaning: str = ""
    takes: str = ""
    default: str = ""
    keys: tuple[Key, ...] = ()
    tag: str = ""
    variants: tuple[Key, ...] = ()


def mapping_in(schema: Schema) -> Schema | None:
    """The mapping that a value is, may be, or holds in a list or under names of the user's own."""
    if schema.get("type") == "object" and not isinstance(schema.get("additionalProperties"), dict):
        return schema
    for inner in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict) and (found := mapping_in(inner)):
            return found
    return None


def read_keys(mapping: Schema, but: str = "") -> tuple[Key, ...]:
    return tuple(read_key(name, schema) for name, schema in mapping["properties"].items() if name not in ("<<", but))


def read_variants(mapping: Schema) -> tuple[str, tuple[Key, ...]]:
    (tag,) = mapping["properties"]
    variants = []
    for branch in mapping["allOf"]:
        (name,) = branch["if"]["properties"][tag]["anyOf"][0]["enum"]
        keys = branch["then"]
        variants.append(Key(name, keys["properties"][tag]["description"], keys=read_keys(keys, but=tag)))
    return tag, tuple(variants)


def split_help(text: str) -> tuple[str, str]:
    """The meaning and the default in a help text, which may end in "The default is X" or "; by default, X"."""
    found = re.fullmatch(r"(.*)(?:\. The default is|; the default is|; by default,) (.*)\.", text)
    return (found[1] + ".", found[2]) if found else (text, "")


def split_takes(text: str) -> tuple[str, str]:
    """The type and the default in "Takes TYPE; default: VALUE." A required key has the default "required"."""
    takes, _, default = text.removeprefix("Takes ").removesuffix(".").partition("; ")
    return takes, default.removeprefix("default: ")


def read_key(name: str, schema: Schema) -> Key:
    meaning, sentence = schema["description"].split("\n\n")
    takes, default = split_takes(sentence)
    if not default:
        meaning, default = split_help(meaning)
    key = Key(name, meaning, takes, default)
    mapping = mapping_in(schema)
    if mapping is None:
        return key
    if "allOf" not in mapping:
        return replace(key, keys=read_keys(mapping))
    tag, variants = read_variants(mapping)
    return replace(key, tag=tag, variants=variants)


def all_below(keys: tuple[Key, ...]) -> Iterator[Key]:
    for key in keys:
        yield key
        yield from all_below(key.keys + key.variants)


def shared_by(holders: tuple[Key, ...]) -> tuple[Key, ...]:
    return tuple(key for key in holders[0].keys if all(key in holder.keys for holder in holders))


def except_for(keys: tuple[Key, ...], others: tuple[Key, ...]) -> tuple[Key, ...]:
    return tuple(key for key in keys if key not in others)


def plain_shapes(models: tuple[Key, ...]) -> Key:
    """Each shape, with the keys that it has wherever it stands. Those that all shapes of a place have are its own."""
    uses: dict[str, tuple[Key, ...]] = {}
    for place in (key for key in all_below(models) if key.tag == SHAPE_TAG):
        for shape in place.variants:
            own = replace(shape, keys=except_for(shape.keys, shared_by(place.variants)))
            uses[shape.name] = (*uses.get(shape.name, ()), own)
    shapes = tuple(replace(all_uses[0], keys=shared_by(all_uses)) for all_uses in uses.values())
    return Key(SHAPES_TITLE, tag=SHAPE_TAG, variants=shapes)


def link(text: str, title: str) -> str:
    return f"[{text}](#{re.sub(r'[^a-z0-9_ -]', '', title.lower()).replace(' ', '-')})"


def escaped(text: str) -> str:
    for plain, shown in SYMBOLS.items():
        text = text.replace(plain, shown)
    return re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", r"`\g<0>`", text)


def table(head: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ("---",) * len(head), *rows))


@dataclass
class Page:
    """Paragraphs of Markdown. A key that holds others gets a section after the table that names it."""

    shapes: Key
    paragraphs: list[str] = field(default_factory=list)
    groups: dict[str, tuple[Key, ...]] = field(default_factory=dict)
    titles: dict[tuple[Key, ...], str] = field(default_factory=dict)
    waiting: list[tuple[str, Key]] = field(default_factory=list)

    def add(self, text: str) -> None:
        self.paragraphs.append(text.rstrip("\n") + "\n")

    def group_of(self, key: Key, keys: tuple[Key, ...]) -> str | None:
        for title, names in GROUPS.items():
            members = tuple(other for other in keys if other.name in names)
            if key in members and len(members) == len(names) and self.groups.setdefault(title, members) == members:
                return title
        return None

    def section_for(self, key: Key, title: str) -> str:
        """The title of the section with this key's keys: an earlier one, if that has the same variants."""
        if key.variants and key.variants in self.titles:
            return self.titles[key.variants]
        self.titles[key.variants] = title
        self.waiting.append((title, key))
        return title

    def rows(self, keys: tuple[Key, ...], place: str, prefix: str, is_top: bool) -> Iterator[tuple[str, ...]]:
        for key in keys:
            group = self.group_of(key, keys) if place not in GROUPS else None
            if group:
                if key.name == GROUPS[group][0]:
                    names = ", ".join(f"`{prefix}{name}`" for name in GROUPS[group])
                    yield names, f"Give one of these; see {link(group, group)}.", "", ""
                continue
            name = f"`{prefix}{key.name}`"
            has_section = bool(key.variants or (is_top and key.keys))
            if has_section:
                name = link(name, self.section_for(key, f"{place}{' ' if is_top else '.'}{prefix}{key.name}".strip()))
            default = "**required**" if key.default == "required" else escaped(key.default)
            yield name, escaped(key.meaning), escaped(key.takes), default
            if not has_section:
                item = ".N" if key.takes.startswith("a list") else ""
                yield from self.rows(key.keys, place, f"{prefix}{key.name}{item}.", False)

    def add_table(self, keys: tuple[Key, ...], place: str, is_top: bool = False) -> None:
        if keys:
            self.add(table(("key", "meaning", "takes", "default"), list(self.rows(keys, place, "", is_top))))

    def add_variants(self, key: Key, title: str, level: int) -> None:
        shared = shared_by(key.variants)
        own = {variant: except_for(variant.keys, shared) for variant in key.variants}
        titles = {variant: f"{title}: {variant.name}" for variant in key.variants}
        names = {v: link(f"`{v.name}`", titles[v]) if own[v] else f"`{v.name}`" for v in key.variants}
        self.add(table((f"`{key.tag}`", "meaning"), [(names[v], escaped(v.meaning)) for v in key.variants]))
        if shared:
            self.add("Each takes:")
            self.add_table(shared, title)
        for variant in key.variants:
            if own[variant]:
                self.add(f"{'#' * (level + 1)} {titles[variant]}")
                self.add_table(own[variant], title)

    def add_shape_list(self, key: Key, title: str) -> None:
        """Only what this place adds to the shapes. Those that gain the same keys share a table."""
        takers: dict[tuple[Key, ...], list[str]] = {}
        plain = {shape.name: shape.keys for shape in self.shapes.variants}
        common = shared_by(key.variants)
        for variant in key.variants:
            takers.setdefault(except_for(variant.keys, plain[variant.name] + common), []).append(f"`{variant.name}`")
        self.add(f"Beside the keys of its {link('shape', SHAPES_TITLE)}, each takes:")
        self.add_table(common, title)
        for added, names in takers.items():
            if added:
                self.add(f"{' or '.join(filter(None, (', '.join(names[:-1]), names[-1])))} also takes:")
                self.add_table(added, title)

    def add_waiting(self) -> None:
        """Depth first, so that a section follows the one that holds it."""
        waiting, self.waiting = self.waiting, []
        for title, key in waiting:
            self.add(f"### {title}")
            if key.tag == SHAPE_TAG:
                self.add_shape_list(key, title)
            elif key.variants:
                self.add_variants(key, title, 3)
            else:
                self.add_table(key.keys, title)
            self.add_waiting()

    def add_chapter(self, title: str, place: str, keys: tuple[Key, ...]) -> None:
        self.add(f"## {title}")
        self.add_table(keys, place, is_top=True)
        self.add_waiting()


def key_reference(schema: Schema) -> str:
    tag, models = read_variants(schema)
    page = Page(plain_shapes(models))
    shared = shared_by(models)
    choice = Key(tag, "The equations to solve.", " or ".join(model.name for model in models), "required")
    chapters = {"Every model": ("", (choice, *shared))}
    for model in models:
        title = MODEL_TITLES.get(model.name, model.name)
        chapters[title] = (title, except_for(model.keys, shared))
    for title, (place, keys) in chapters.items():
        page.add_chapter(title, place, keys)
    page.add(f"## {SHAPES_TITLE}")
    page.add_variants(page.shapes, SHAPES_TITLE, 2)
    for title, keys in page.groups.items():
        page.add(f"## {title}")
        page.add_table(keys, title)

    contents = [
        f"- {link(title, title)}: "
        + ", ".join(
            link(f"`{key.name}`", page.titles[key.variants] if key.variants else f"{place} {key.name}".strip())
            for key in keys
            if key.keys or key.variants
        )
        for title, (place, keys) in chapters.items()
    ]
    contents.append("- In many places: " + ", ".join(link(title, title) for title in (SHAPES_TITLE, *page.groups)))
    return "\n".join((INTRODUCTION, "\n".join(contents) + "\n", *page.paragraphs))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: scripts/key_reference.py PROGRAM > docs/keys.md")
    schema = subprocess.run([sys.argv[1], "keys", "--schema"], stdout=subprocess.PIPE, check=True).stdout
    sys.stdout.buffer.write(key_reference(json.loads(schema)).encode())


if __name__ == "__main__":
    main()
