"""Kitchen runs, islands and their appliances. Each has its back along y = 0."""

import math
from random import choice, randint, shuffle, uniform

from layout import flip_coin
from pen import FONTS, Pen, make_arc, make_box, make_rounded_box
from sanitary import draw_taps

UNIT_WIDTHS = {"hob": 0.6, "range": 0.9, "sink": 0.55, "drainer": 0.95, "double": 0.85, "wide": 0.8, "fridge": 0.65}


def draw_hob(pen: Pen, w: float, d: float) -> None:
    dark, inset = flip_coin(0.1), uniform(0, 0.07)
    if dark or flip_coin(0.8):
        pen.draw_polygon(make_box(inset, inset, w - inset, d - inset), pen.ink if dark else None)
    fill, is_double, has_cross = 255 if dark else choice([None, None, None, pen.ink]), flip_coin(0.35), flip_coin(0.15)
    radius = uniform(0.055, 0.1)
    rings = make_box(0.18, 0.18, w - 0.18, d - 0.19) + [complex(w, d) / 2] * (w > 0.7)
    if flip_coin(0.2):
        rings, radius = choice([rings[::3], [rings[2], rings[3], complex(w / 2, 0.17)]]), radius * 1.2
    if flip_coin(0.2):
        for k in range(5):
            pen.draw_polygon(make_arc(complex(w * (0.25 + k / 8), d - 0.07), 0.015))
    for ring in rings:
        pen.draw_polygon(make_arc(ring, radius * uniform(0.8, 1.1)), fill)
        if is_double:
            pen.draw_polygon(make_arc(ring, radius / 2))
        for arm in (0.11, 0.11j) if has_cross else ():
            pen.draw_line(ring - arm, ring + arm)
    pen.label_object(make_box(0, 0, w, d), "hob")


def draw_kitchen_sink(pen: Pen, w: float, d: float, kind: str) -> None:
    pen.label_object(make_box(0, 0, w, d), "kitchen_sink")
    pen = pen.with_frame(w, -1, -1) if flip_coin(0.5) else pen
    if flip_coin(0.65):
        pen.draw_polygon(make_rounded_box(0.01, 0.06, w - 0.01, d - 0.05, uniform(0.005, 0.05)))
    pitch, is_round = w / (1 if kind in ("sink", "wide") else 2), flip_coin(0.15)
    for k in range(1 + (kind == "double")):
        center = complex(pitch * (k + 0.5), d / 2)
        box = make_rounded_box(pitch * k + 0.05, 0.13, pitch * (k + 1) - 0.04, d - 0.1, uniform(0.02, 0.08))
        pen.draw_polygon(make_arc(center, 0.18) if is_round else box)
        if flip_coin(0.75):
            pen.draw_polygon(make_arc(center, choice([0.025, 0.025, uniform(0.03, 0.09)])))
    count = randint(3, 7)
    for k in range(count) if kind == "drainer" else ():
        y = 0.16 + (d - 0.3) * k / (count - 1)
        pen.draw_line(complex(pitch + 0.04, y), complex(w - 0.07, y))
    draw_taps(pen, complex(w / 2, 0.09))


def draw_appliance(pen: Pen, w: float, d: float, is_fridge: bool) -> None:
    """A box with a mark. A fridge is known by its letters, snowflake or door, since a cross is any tall unit."""
    center = complex(w, d) / 2
    choice([pen.draw_polygon] * 3 + [pen.draw_dashes])([*make_box(0, 0, w, d), 0j])
    if is_fridge and flip_coin(0.12):
        # Its door, as a second line along the front.
        pen.draw_polygon(make_box(0, d, w, d + 0.05))
    elif is_fridge and flip_coin(0.3):
        for tip in make_arc(0j, uniform(0.08, 0.18), 0, math.pi)[:15:5]:
            pen.draw_line(center - tip, center + tip)
    elif is_fridge or flip_coin(0.5):
        words = (
            ["F", "F", "REF", "REF.", "FF", "F/F", "Fr", "R", "K/F", "JK", "KS"]
            if is_fridge
            else ["DW", "WM", "W", "OV", "P", "D", "W/D", "TM", "LV", "B"]
        )
        pen.draw_text(center, choice(words), uniform(0.17, 0.27), choice(FONTS), flip_coin(0.3))
    elif flip_coin(0.35):
        pen.draw_polygon(make_arc(center, w * uniform(0.3, 0.42)))
    else:
        pen.draw_dashes([0j, complex(w, d), w, d * 1j], choice([0.05, 5]))
    if is_fridge:
        pen.label_object(make_box(0, 0, w, d), "fridge")


def draw_units(pen: Pen, w: float, d: float, kinds: list[str]) -> None:
    """Spreads as many of `kinds` as fit along a worktop, and removes them from the list."""
    units: list[str] = []
    while kinds and sum(UNIT_WIDTHS.get(kind, 0.6) for kind in [*units, kinds[-1]]) < w:
        units.append(kinds.pop())
    x, spare, divided = 0.0, w - sum(UNIT_WIDTHS.get(kind, 0.6) for kind in units), flip_coin(0.25)
    for kind in units:
        gap, width = uniform(0, spare * 0.7), UNIT_WIDTHS.get(kind, 0.6)
        unit, spare, x = pen.with_frame(x + gap), spare - gap, x + gap + width
        if divided:
            unit.draw_polygon(make_box(0, 0, width, d))
        if kind in ("hob", "range"):
            draw_hob(unit, width, d)
        elif kind in ("sink", "drainer", "double", "wide"):
            draw_kitchen_sink(unit, width, d, kind)
        elif kind:
            draw_appliance(unit, width, d, kind == "fridge")


def choose_units() -> list[str]:
    kinds = [choice(["hob"] * 5 + ["range"]), choice(["sink", "drainer", "double"] * 3 + ["drainer", "wide"] * 2)]
    extras = ["fridge"] * flip_coin(0.4) + ["appliance"] * choice([0, 0, 0, 1, 2]) + [""] * randint(0, 1)
    kinds += extras[:1]
    shuffle(kinds)
    return extras[1:] + kinds


def draw_kitchen(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A straight run or, if `d` is over 1, an L or a U with arms of that length."""
    depth, kinds = uniform(0.5, 0.65), choose_units()
    left = d > 1 and flip_coin(0.7)
    right = d > 1 and (not left or (w > 2.1 and flip_coin(0.45)))
    outline = [0j, complex(w)]
    outline += [complex(w, d), complex(w - depth, d), complex(w - depth, depth)] if right else [complex(w, depth)]
    if left and flip_coin(0.4):
        # A peninsula, which is wider than a run and may have a round end.
        radius = uniform(depth, 0.95) / 2
        end = make_arc(complex(radius, d - radius), radius, 0, math.pi)
        outline += [complex(2 * radius, depth), *choice([end, end[::4], [complex(2 * radius, d), d * 1j]])]
    else:
        outline += [complex(depth, depth), complex(depth, d), d * 1j] if left else [depth * 1j]
    pen.with_changes(ink=choice([pen.ink] * 3 + [max(pen.ink, randint(150, 215))])).draw_polygon(outline, fill)
    pen.label_object(outline, "kitchen")
    runs = [(pen.with_frame(depth * left * 0.6), w - depth * (left + right) * 0.6)]
    runs += [(pen.with_frame(depth * 1j, 1j, -1), d - depth)] * left
    runs += [(pen.with_frame(complex(w, depth), 1j), d - depth)] * right
    shuffle(runs)
    for index, (run, length) in enumerate(runs):
        share = [kinds.pop()] if kinds and index < len(runs) - 1 else kinds
        draw_units(run, length, depth, share)
    if flip_coin(0.15):
        pen.draw_dashes([0.33j, w + 0.33j])


def draw_bare_worktop(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A straight or L-shaped run without appliances."""
    pen = pen.with_frame(w, -1, -1) if flip_coin(0.5) else pen
    outline = [0j, w, complex(w, 0.6), *([0.6 + 0.6j, complex(0.6, d), d * 1j] if d > 1 else [0.6j])]
    pen.draw_polygon(outline, fill)
    pen.label_object(outline, "kitchen")


def draw_island(pen: Pen, w: float, d: float, fill: int | None) -> None:
    for k in range(int(w / 0.55)) if flip_coin(0.3) else ():
        pen.draw_polygon(make_arc(complex(0.3 + k * 0.55, d + 0.12), 0.17), fill)
    pen.draw_polygon(make_rounded_box(0, 0, w, d, choice([0.001, 0.001, uniform(0.05, d / 2)])), fill)
    pen.label_object(make_box(0, 0, w, d), "kitchen")
    draw_units(pen, w, 0.6, choice([[], [], ["hob"], ["drainer"], ["sink"]]))


def draw_galley(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A straight run with an island in front of it, or with a breakfast bar that starts at its front."""
    draw_kitchen(pen, w, 0.62, fill)
    pen = pen.with_frame(w, -1, -1) if flip_coin(0.5) else pen
    if d > 2:
        length = uniform(0.9, w)
        draw_island(pen.with_frame(complex(uniform(0, w - length), 1.4)), length, d - 1.4, fill)
        return
    bar = make_box(0, 0.5, uniform(0.35, 0.8), d)
    pen.draw_polygon(bar, fill or choice([None, 255]))
    pen.label_object(bar, "kitchen")


def draw_utility_run(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A worktop with a sink and, if there is space, a washing machine."""
    pen.draw_polygon(make_box(0, 0, w, d), fill)
    pen.label_object(make_box(0, 0, w, d), "kitchen")
    draw_units(pen, w, d, ["appliance"] * randint(0, 2) + [choice(["sink", "drainer"]) if w > 1 else "sink"])
