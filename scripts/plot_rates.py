#!/usr/bin/env python3
"""Draws docs/rates.png from the table of rates in docs/performance.md. It needs matplotlib.

scripts/plot_rates.py [RATES.json]

Given what `stencilsim bench --json` printed on a GPU, it first replaces the table's rows with those.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGE = DOCS / "performance.md"
ROWS = re.compile(r"(?:^\| [\w-]+ \| float\d\d \| \d+² \|.*\n)+", re.MULTILINE)


def table_row(row: dict[str, Any]) -> str:
    cells = [row["case"], row["precision"], f"{row['cells'][0]}²", f"{row['cell_updates_per_second'] / 1e9:.0f}",
             f"{row['ratio_to_two_pass']:.1f}", f"{row['ratio_to_copy_limit']:.1f}"]  # fmt: skip
    cells += [f"{row[key] / 1e9:.{digits}f}" if key in row else "" for key, digits in (("one_thread", 2), ("all_threads", 1))]
    return f"| {' | '.join(cells)} |\n"


def draw(rows: str) -> Figure:
    curves: dict[str, dict[int, float]] = defaultdict(dict)
    two_pass = {}
    for line in rows.splitlines():
        case, precision, cells, rate, ratio = (cell.strip() for cell in line.split("|")[1:6])
        side = int(cells.rstrip("²"))
        curves[f"{case}, {precision}"][side] = float(rate)
        if (case, precision) == ("tm", "float32"):
            two_pass[side] = float(rate) / float(ratio)
    figure = Figure(figsize=(7, 4.2), layout="tight")
    axes = figure.subplots()
    for label, rates in curves.items():
        if len(rates) > 1:
            axes.loglog(list(rates), list(rates.values()), "o-" if "float32" in label else "s--", markersize=4, label=label)
        else:
            (point,) = rates.items()
            axes.loglog(*point, "k*")
            axes.annotate(label.split(",")[0], point, xytext=(4, -2), textcoords="offset points", fontsize=8)
    axes.loglog(list(two_pass), list(two_pass.values()), "k:", label="two-pass tm, float32")
    sides = sorted({side for rates in curves.values() if len(rates) > 1 for side in rates})
    axes.set_xticks(sides, [f"{side}²" for side in sides])
    axes.set_xticks([], minor=True)
    axes.set(xlabel="cells", ylabel="Gcell/s on the GPU")
    axes.grid(alpha=0.3)
    axes.legend(ncol=2, fontsize=8, loc="lower right")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rates", nargs="?", type=Path, metavar="RATES.json")
    rates = parser.parse_args().rates
    page = PAGE.read_text(encoding="utf-8")
    table = ROWS.search(page)
    if table is None:
        parser.error(f"{PAGE} has no table of rates")
    rows = table[0]
    if rates:
        # The library's stencils have no two-pass rate, and a table of their own.
        measured = [row for row in json.loads(rates.read_text(encoding="utf-8"))["rows"] if "two_pass" in row]
        if not any("one_thread" in row for row in measured):
            parser.error(f"{rates} has no GPU rates of the solver with CPU rates beside them")
        rows = "".join(map(table_row, measured))
        PAGE.write_text(page[: table.start()] + rows + page[table.end() :], encoding="utf-8")
    draw(rows).savefig(DOCS / "rates.png", dpi=100)


if __name__ == "__main__":
    main()
