"""Bathroom fixtures. Each symbol has its back along y = 0 and fills (0, 0) to (w, d)."""

import math
from random import choice, uniform

from layout import flip_coin
from pen import Pen, make_arc, make_box, make_rounded_box


def make_bullet(x0: float, y0: float, x1: float, y1: float) -> list[complex]:
    """A box whose end at `y1` is a half ellipse."""
    radius = (x1 - x0) / 2
    reach = min(y1 - y0, radius * uniform(0.9, 1.6))
    return [
        complex(x1, y0),
        *make_arc(complex(x0 + radius, y1 - reach), radius, 0, math.pi, reach / radius),
        complex(x0, y0),
    ]


def draw_taps(pen: Pen, at: complex) -> None:
    if flip_coin(0.6):
        pen.draw_polygon(make_box(at.real - 0.015, at.imag - 0.04, at.real + 0.015, at.imag + 0.09), pen.ink)
    for x in (-0.09, 0.09) if flip_coin(0.5) else ():
        pen.draw_polygon(make_arc(at + x, 0.02))


def draw_bathtub(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.label_object(make_box(0, 0, w, d), "bathtub")
    if flip_coin(0.9):
        pen.draw_polygon(make_box(0, 0, w, d), fill)
    else:
        pen.draw_polygon(make_rounded_box(0, 0, w, d, d * 0.45), fill)
    tub = pen.with_frame(0j, 1j, -1) if flip_coin(0.5) else pen.with_frame(w, 1j)
    rim = uniform(0.04, 0.1)
    inner = choice(
        [
            make_rounded_box(rim, rim, d - rim, w - rim, uniform(0.05, d / 2 - rim)),
            make_bullet(rim, rim * uniform(1, 2), d - rim, w - rim),
            make_bullet(rim, rim * uniform(1, 2), d - rim, w - rim),
            make_arc(complex(d, w) / 2, d / 2 - rim, squash=(w - 2 * rim) / (d - 2 * rim)),
        ]
    )
    tub.draw_polygon(inner, None if fill is None else 255)
    if flip_coin(0.8):
        tub.draw_polygon(make_arc(complex(d / 2, 0.28), 0.03), choice([None, pen.ink]))
        draw_taps(tub, complex(d / 2, 0.09))


def draw_corner_bathtub(pen: Pen, w: float, d: float, fill: int | None) -> None:
    outline = [0j, *make_arc(0j, w, 0, math.pi / 2, d / w)]
    pen.draw_polygon(outline, fill)
    pen.with_frame(complex(w, d) * 0.43, (1 - 1j) / abs(1 - 1j)).draw_polygon(make_arc(0j, w * 0.48, squash=0.6))
    pen.label_object(outline, "bathtub")


def draw_walk_in_shower(pen: Pen, w: float, d: float) -> None:
    """A screen or a tray's edge, with a head, a spray or a drain at one end."""
    pen.label_object(make_box(0, 0, w, d), "shower")
    pen = pen.with_frame(w, -1, -1) if flip_coin(0.5) else pen
    pen.draw_polygon(make_box(0, 0, w, d))
    head, mark = complex(uniform(0.12, 0.35), d * choice([0.5, 0.5, 0.2])), choice(["arm", "spray", "fan", "wand"])
    pen.draw_polygon(make_arc(head, uniform(0.025, 0.1)), choice([None, None, pen.ink]))
    if mark == "arm":
        pen.draw_polygon(make_box(0, head.imag - 0.02, head.real, head.imag + 0.02))
        pen.draw_polygon(make_arc(complex(w * uniform(0.5, 0.85), head.imag), 0.035))
    elif mark == "wand":
        pen.draw_line(head, complex(w * uniform(0.4, 0.7), d * uniform(0.3, 0.8)))
    for tip in make_arc(head, uniform(0.3, 0.55), -0.6, 0.8)[:: choice([2, 4])] if mark in ("spray", "fan") else ():
        pen.draw_dashes([head, tip], 0.035) if mark == "spray" else pen.draw_line(head, tip)


def draw_shower(pen: Pen, w: float, d: float, fill: int | None) -> None:
    if flip_coin(0.25):
        return draw_walk_in_shower(pen, w, d)
    outline = choice(
        [make_box(0, 0, w, d)] * 5
        + [[0j, *make_arc(0j, w, 0, math.pi / 2, d / w)]]
        + [[0j, w, *make_arc(complex(w - 0.5, d - 0.5), 0.5, 0, math.pi / 2), d * 1j]]
        + [[0j, w, complex(w, d / 2), complex(w / 2, d), d * 1j]]
    )
    pen.draw_polygon(outline, fill)
    drain, crossed = complex(w, d) * choice([0.5, 0.5, 0.22]), flip_coin(0.45)
    for corner in outline[:: choice([1, 1, 2])] if crossed and len(outline) == 4 else ():
        pen.draw_line(corner, drain)
    if flip_coin(0.6) or not crossed:
        inset = [p * 0.86 + complex(w, d) * 0.07 for p in outline]
        pen.draw_polygon(
            make_rounded_box(0.06, 0.06, w - 0.06, d - 0.06, 0.08) if len(outline) == 4 and flip_coin(0.5) else inset
        )
    if flip_coin(0.85):
        pen.draw_polygon(make_arc(drain, uniform(0.025, 0.06)), choice([fill, 255, pen.ink]))
    if not crossed and flip_coin(0.2):
        pen.draw_polygon(make_arc(complex(w / 2, 0.22), uniform(0.06, 0.12)))
        pen.draw_line(w / 2, complex(w / 2, 0.2))
    for k in range(5) if not crossed and flip_coin(0.35) else ():
        pen.draw_dashes([0.15 + 0.15j, make_arc(0.15 + 0.15j, 0.5, 0.2, 1.4)[k * 4]], 0.04)
    if flip_coin(0.2):
        pen.draw_line(complex(0.1, d), *make_arc(complex(0.1, d), 0.55, uniform(0.4, 1), 0))
    return pen.label_object(outline, "shower")


def draw_seated_toilet(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A cistern, a narrower neck, and a seat of up to three concentric outlines."""
    tank, neck, half = d * uniform(0.12, 0.3), d * uniform(0, 0.25), w * uniform(0.33, 0.5)
    pen.draw_polygon(make_box(w * uniform(0.2, 0.3), tank, w * uniform(0.7, 0.8), d * 0.6), fill)
    center, squash = complex(w, d + tank + neck) / 2, (d - tank - neck) / 2 / half
    exponent, taper = uniform(0.55, 1.05), uniform(-0.2, 0.2)
    for scale in [1, uniform(0.6, 0.85), uniform(0.2, 0.4)][: choice([1, 2, 2, 3])]:
        seat = [
            complex(math.copysign(abs(p.real) ** exponent, p.real) * (1 - taper * p.imag), p.imag * squash)
            for p in make_arc(0j, 1)
        ]
        pen.draw_polygon([center + point * half * scale for point in seat], choice([fill, 255]) if scale == 1 else None)
    pen.draw_polygon(make_rounded_box(0, 0, w, tank, uniform(0.005, 0.04)), fill or 255)
    if flip_coin(0.15):
        pen.draw_polygon(make_arc(center + uniform(-0.1, 0.05) * 1j, 0.025))
    if flip_coin(0.3):
        pen.draw_polygon(make_box(0.04, 0.03, w - 0.04, tank - 0.03))
    pen.label_object(make_box(0, 0, w, d), "toilet")


def draw_toilet(pen: Pen, w: float, d: float, fill: int | None) -> None:
    if flip_coin(0.35):
        return draw_seated_toilet(pen, w, d, fill)
    tank, inset = d * uniform(0.2, 0.34), w * uniform(0.02, 0.18)
    bowl = choice(
        [
            make_arc(complex(w / 2, (d + tank * 0.8) / 2), w / 2 - inset, squash=(d - tank * 0.8) / (w - 2 * inset)),
            make_bullet(inset, tank * choice([0, 1]), w - inset, d),
            make_rounded_box(inset, 0.05, w - inset, d, 0.11),
            make_rounded_box(inset, tank, w - inset, d, min(w / 2 - inset, d - tank) * uniform(0.5, 0.95)),
            [
                complex(w * 0.7, tank),
                *make_arc(complex(w / 2, d - w * 0.45), w * 0.45, -0.6, 3.75),
                complex(w * 0.3, tank),
            ],
        ]
    )
    if flip_coin(0.4):
        pen.draw_polygon(make_box(w * 0.3, tank, w * 0.7, d * 0.6), fill)
    pen.draw_polygon(bowl, fill)
    if flip_coin(0.25):
        middle = sum(bowl) / len(bowl)
        pen.draw_polygon([middle + (p - middle) * 0.75 for p in bowl])
    elif flip_coin(0.4):
        pen.draw_polygon(make_arc(complex(w / 2, d * 0.65), w * uniform(0.15, 0.28), squash=1.3))
    if flip_coin(0.75):
        pen.draw_polygon(make_rounded_box(0, 0, w, tank, uniform(0.005, 0.055)), fill or choice([None, 255]))
        if flip_coin(0.25):
            pen.draw_polygon(make_arc(complex(w, tank) / 2, 0.025))
    return pen.label_object(make_box(0, 0, w, d), "toilet")


def draw_small_basin(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A round, half-round or square basin with a rim."""
    rim, shape = uniform(0.025, 0.06), choice(["round", "half", "half", "square", "square"])
    if shape == "round":
        d = w = min(w, 0.5)
        outlines = [make_arc(complex(w, d) / 2, w / 2 - inset) for inset in (0, rim)]
    elif shape == "half":
        outlines = [
            make_arc(complex(w / 2, inset * 2), w / 2 - inset, 0, math.pi, (d - 3 * inset) / (w / 2 - inset))
            for inset in (0, rim)
        ]
    else:
        radius = uniform(0.005, 0.06)
        outlines = [make_rounded_box(inset, inset * 2, w - inset, d - inset, radius) for inset in (0, rim)]
    pen.draw_polygon(outlines[0], choice([fill, 255]))
    pen.draw_polygon(outlines[1])
    if flip_coin(0.7):
        pen.draw_polygon(make_arc(complex(w / 2, d * uniform(0.35, 0.55)), 0.02), choice([None, pen.ink]))
    draw_taps(pen, complex(w / 2, 0.06))
    pen.label_object(make_box(0, 0, w, d), "sink")


def draw_vanity_wall(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A toilet and a basin along the ledge that boxes in their pipes."""
    pen, ledge = pen.with_frame(w, -1, -1) if flip_coin(0.5) else pen, d - 0.55
    pen.draw_polygon(make_box(0, 0, w, ledge), fill)
    draw_toilet(pen.with_frame(complex(uniform(0.05, 0.2), ledge)), uniform(0.34, 0.42), 0.55, fill)
    basin = pen.with_frame(complex(w - uniform(0.6, 0.7), ledge * choice([0.2, 1])))
    draw_sink(basin, uniform(0.42, 0.58), uniform(0.35, 0.48), fill or 255)


def draw_sink(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """One basin, or a counter with one or two if `w` is over 0.8."""
    count, center = 1 + (w > 1.15), complex(w, d) / 2
    if 0.5 < w < 0.8 and flip_coin(0.25):
        # A pedestal basin, which is wider than a toilet's bowl and has no cistern.
        d = max(d, w * 0.72)
        pen.draw_polygon(make_box(w * 0.2, 0, w * 0.8, d * 0.3), fill)
        pen.draw_polygon(make_arc(complex(w, d) / 2, w / 2, squash=d / w), fill or 255)
        pen.draw_polygon(make_arc(complex(w, d * 1.12) / 2, w * 0.4, squash=d / w * 0.85))
        pen.label_object(make_box(0, 0, w, d), "sink")
        return
    if w < 0.8 and flip_coin(0.4):
        draw_small_basin(pen, w, d, fill)
        return
    shapes = [make_box(0, 0, w, d), make_rounded_box(0, 0, w, d, 0.1), make_bullet(0, 0, w, d)]
    pen.draw_polygon(shapes[0] if w > 0.8 else choice([*shapes, make_arc(center, w / 2, squash=d / w)]), fill)
    half = min(w / count * uniform(0.34, 0.44), uniform(0.18, 0.32))
    bowl = choice(
        [make_arc(d * 0.55j, half, squash=d * 0.33 / half)] * 2
        + [make_rounded_box(-half, 0.1, half, d - 0.05, 0.04), make_bullet(-half, 0.1, half, d - 0.05)]
    )
    for k in range(count):
        basin = pen.with_frame(w * (k + 0.5) / count)
        basin.draw_polygon(bowl)
        if flip_coin(0.7):
            basin.draw_polygon(make_arc(d * 0.5j, 0.02))
        draw_taps(basin, 0.06j)
    pen.label_object(make_box(0, 0, w, d), "sink")
