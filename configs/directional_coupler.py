"""Draws directional_coupler.gds. Needs gdstk; lengths are in µm."""
import datetime
import math
from pathlib import Path

import gdstk

WIDTH, GAP, STRAIGHT, BEND, RISE = 0.3, 0.2, 2.0, 4.0, 1.0

bend = [(STRAIGHT / 2 + BEND * i / 32, (WIDTH + GAP) / 2 + RISE * math.sin(math.pi * i / 64) ** 2) for i in range(33)]
right = [*bend, (9.0, bend[-1][1])]
library = gdstk.Library("coupler")
arm = library.new_cell("arm").add(gdstk.FlexPath([(-x, y) for x, y in reversed(right)] + right, WIDTH, simple_path=True, layer=1))
library.new_cell("coupler").add(gdstk.Reference(arm), gdstk.Reference(arm, x_reflection=True))
library.write_gds(Path(__file__).with_suffix(".gds"), timestamp=datetime.datetime(2000, 1, 1))
