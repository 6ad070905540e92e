"""Kitchens whose worktop follows the walls of their room, around its corners and piers."""

from __future__ import annotations

import itertools
import math
from random import choice, randint, shuffle, uniform
from typing import TYPE_CHECKING

from kitchens import choose_units, draw_units
from layout import Wall, flip_coin
from pen import Pen, make_arc, make_box

if TYPE_CHECKING:
    from sheet import Sheet

STEP = 0.15
Run = tuple[Pen, float, float]  # (frame, length, depth)


def find_free_span(sheet: Sheet, room: int, pen: Pen, length: float, depth: float) -> tuple[float, float]:
    """The longest range of x in which a worktop of `depth` is inside `room` and clear of every doorway."""

    def is_free(index: int) -> bool:
        points = [pen.to_world(complex(length * (index + 0.5) / count, y)) for y in (0.1, depth)]
        return all(sheet.is_in_room(room, p) for p in points) and not any(
            x0 < p.real < x1 and y0 < p.imag < y1 for p in points for x0, y0, x1, y1 in sheet.doorways
        )

    count = max(1, int(length / STEP))
    spans = [list(indices) for free, indices in itertools.groupby(range(count), is_free) if free]
    longest = max(spans, key=len, default=None)
    return (length * longest[0] / count, length * (longest[-1] + 1) / count) if longest else (0, 0)


def choose_walls(sheet: Sheet, room: int) -> list[Wall]:
    """One to four walls of `room`, most of which adjoin."""
    walls = [wall for wall in sheet.home.walls if room in (wall.left, wall.right) and wall.kind != "railing"]
    shuffle(walls)
    chosen = [wall for wall in walls if wall.length > 1.5][:1]
    for _ in range(choice([0, 1, 1, 2, 2, 3]) if chosen else 0):
        ends = {end for wall in chosen for end in (wall.start, wall.end)}
        others = [wall for wall in walls if wall not in chosen and ({wall.start, wall.end} & ends or flip_coin(0.15))]
        chosen += others[:1]
    return chosen


def list_runs(sheet: Sheet, room: int) -> list[Run]:
    runs: list[Run] = []
    depth = choice([0.6, uniform(0.48, 0.75)])
    for wall in choose_walls(sheet, room):
        side = 1 if wall.right == room else -1
        pen = sheet.pen.with_frame(wall.start + wall.along * side * wall.thickness / 2 * 1j, wall.along, side)
        own_depth = uniform(0.3, 0.95) if runs and flip_coin(0.2) else depth
        low, high = find_free_span(sheet, room, pen, wall.length, own_depth)
        pen = pen.with_frame(low) if flip_coin(0.5) else pen.with_frame(high, -1, -1)
        length = min(high - low, uniform(1.2, 4.5) if flip_coin(0.6) or high - low > 5 else 5)
        if length > 0.6:
            runs.append((pen, length, own_depth))
    return runs


def make_peninsula(width: float, reach: float) -> list[complex]:
    """An arm that ends at y = `reach`, square, chamfered or round."""
    end = make_arc(complex(width / 2, reach - width / 2), width / 2, 0, math.pi)
    square = [complex(width, reach), reach * 1j]
    return [0j, width, *choice([square, square, square, end, end[::4]])]


def draw_fitted_kitchen(sheet: Sheet, room: int, fill: int) -> bool:
    """Returns whether `room` had space for a run."""
    runs = list_runs(sheet, room)
    shapes = [(pen, make_box(0, 0, length, depth)) for pen, length, depth in runs]
    for pen, length, depth in runs[: choice([0, 0, 1, 1, 2])]:
        width, reach = uniform(0.35, 0.95), depth + choice([uniform(0.3, 0.8), uniform(0.8, 2)])
        arm = pen.with_frame(length - width)
        if length > 1.5 and find_free_span(sheet, room, arm, width, reach + 0.6) == (0, width):
            shapes.append((arm, make_peninsula(width, reach)))
            if width > 0.55 and reach - depth > 0.9:
                runs = [*runs, (arm.with_frame(complex(width, depth), 1j), reach - depth - 0.2, min(width, 0.62))]
    ink = choice([sheet.pen.ink] * 3 + [max(sheet.pen.ink, randint(150, 225))])
    has_joints = flip_coin(0.25)
    for pen, outline in shapes:
        pen.with_changes(ink=ink, width=pen.width if has_joints else 2 * pen.width + 1).draw_polygon(outline, fill)
        pen.label_object(outline, "kitchen")
        sheet.reserve_area([pen.to_world(point) for point in outline])
    for pen, outline in () if has_joints else shapes:
        # This leaves the outline of their union.
        pen.fill(outline, fill)
    kinds, has_wall_units = choose_units() * (not sheet.technical or flip_coin(0.75)), flip_coin(0.15)
    for index, (pen, length, depth) in enumerate(sorted(runs, key=lambda run: run[1])):
        inset = 0.6 * (len(runs) > 1 and length > 1.8)
        share = [kinds.pop()] if kinds and index < len(runs) - 1 and length > 1.1 and depth > 0.45 else []
        draw_units(
            pen.with_frame(inset), length - inset * 1.5, min(depth, 0.7), share or kinds * (index == len(runs) - 1)
        )
        if has_wall_units:
            pen.draw_dashes([0.33j, length + 0.33j], uniform(0.04, 0.15))
    return bool(runs)
