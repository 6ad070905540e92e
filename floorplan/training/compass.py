"""North arrows and entrance arrows."""

import cmath
import math
from random import choice, choices, randint, uniform

from layout import flip_coin
from pen import FONTS, Pen, make_arc, make_box


def draw_letter(pen: Pen, at: complex, letter: str, height: float, face: str | None, degrees: float | None) -> None:
    """`degrees` is the letter's rotation on the sheet. None turns its top towards +x."""
    origin, tip = (complex(*point) for point in pen.to_pixel_points([0j, 1]))
    turned = -math.degrees(cmath.phase(tip - origin)) - 90
    pen.draw_text(at, letter, height, face, degrees=turned if degrees is None else degrees)


def draw_rose(pen: Pen, north_reach: float) -> None:
    """Draws a star whose point towards +x is `north_reach` times as long as the other main points."""
    count, half, minor = choice([4, 4, 4, 8, 8, 16]), uniform(0.08, 0.24), choice([0.6, uniform(0.4, 1)])
    fills = choice([(pen.ink, 255)] * 3 + [(255, pen.ink)] * 2 + [(pen.ink, pen.ink), (255, 255), (pen.ink, 150)])
    for k in sorted(range(count), key=lambda k: (k * 4 % count == 0, k == 0)):
        point = pen.with_frame(0j, cmath.rect(1, math.tau * k / count))
        reach = (minor if k * 4 % count else 1) / (north_reach if k else 1)
        for side, fill in zip((1, -1), fills):
            point.draw_polygon([0j, reach, complex(half, side * half) / north_reach**0.5], fill)
    if flip_coin(0.35):
        pen.draw_polygon(make_arc(0j, uniform(0.1, 0.42) / north_reach), choice([255, 255, pen.ink]))


def draw_pointer(pen: Pen, kind: str) -> None:
    """Draws an asymmetric symbol that points towards +x."""
    half, second_fill = uniform(0.1, 0.3), choice([255, pen.ink, pen.ink])
    if kind in ("dart", "wedge"):
        back, half = -uniform(0.4, 0.95), half * uniform(1, 2.2)
        notch = back + uniform(0.15, 0.5) if kind == "dart" else back - choice([0, 0, 0.2])
        for side, fill in zip(choice([(1, -1), (-1, 1)]), (pen.ink, second_fill)):
            pen.draw_polygon([1, complex(back, side * half), notch], fill)
    elif kind == "needle":
        waist = uniform(-0.3, 0.1)
        pen.draw_polygon([-uniform(0.5, 1), complex(waist, half), complex(waist, -half)], 255)
        for side, fill in ((1, pen.ink), (-1, second_fill)):
            pen.draw_polygon([1, complex(waist, side * half), waist], fill)
    elif kind == "star":
        pen.with_changes(ink=choice([pen.ink, 190])).draw_polygon(
            [cmath.rect(0.35 if k % 2 else 0.9, math.pi * k / 4) for k in range(8)], 255
        )
        pen.draw_polygon([1, 0.25 + 0.25j, 0.25 - 0.25j], pen.ink)
    elif kind == "drop":
        center, radius = -uniform(0.3, 0.55), uniform(0.3, 0.55)
        pen.draw_polygon([1, complex(center + 0.15, radius * uniform(0.5, 0.95)), center], pen.ink)
        pen.draw_polygon([1, complex(center + 0.15, -radius * uniform(0.5, 0.95)), center], pen.ink)
    else:
        pen.with_changes(width=max(1, round(abs(pen.x) * pen.scale * uniform(0.02, 0.14)))).draw_line(
            -uniform(0.5, 1), 0.8
        )
        base = uniform(0.3, 0.7)
        head = [complex(base, half), 1, complex(base, -half * choice([0, 1, 1, 1]))]
        pen.draw_line(*head) if flip_coin(0.2) else pen.draw_polygon([*head, base + choice([0, 0.12])], second_fill)
        if kind == "cross":
            reach = uniform(0.3, 0.9)
            pen.draw_line(-reach * 1j, reach * 1j)
    if flip_coin(0.2):
        pen.draw_line(-uniform(1, 1.3), 1.1)


def draw_compass(pen: Pen, radius: float) -> None:
    """North is towards +x."""
    pen = pen.with_changes(width=randint(1, 3), x=pen.x * radius, y=pen.y * radius)
    kinds = {
        "rose": 9,
        "long_rose": 2.5,
        "dart": 3,
        "wedge": 3,
        "needle": 2,
        "star": 0.7,
        "drop": 2,
        "arrow": 4,
        "cross": 2,
    }
    kind = choices(list(kinds), list(kinds.values()))[0]
    face, degrees = choice(FONTS), choice([None, None, 0, 0, uniform(0, 360)])
    hub = -uniform(0.3, 0.55) if kind in ("drop", "long_rose") else -uniform(0, 0.45) * (kind in ("dart", "wedge"))
    ring = choice([0, uniform(0.3, 0.7), uniform(0.3, 0.7), uniform(0.7, 1)] + [1] * (kind == "rose"))
    if kind in ("drop", "long_rose"):
        ring = uniform(0.35, 0.55) * (kind == "drop" or flip_coin(0.7))
    for size in [ring, ring * 0.85][: choice([1, 1, 2])] if ring else ():
        pen.with_changes(width=choice([1, 1, 2, 3, 6]), ink=choice([pen.ink, pen.ink, 150])).draw_polygon(
            make_arc(hub, size)
        )
    ray_count = choice([4, 4, 8, 12, 16]) if ring and flip_coin(0.3) else 0
    for ray in (cmath.rect(1, math.tau * k / ray_count) for k in range(ray_count)):
        pen.draw_line(hub + ray * ring * 0.9, hub + ray * (ring + 0.22))
    if kind == "rose":
        draw_rose(
            pen.with_changes(x=pen.x * (size := choice([1, 1, uniform(0.4, 1)])), y=pen.y * size),
            choice([1, 1, 1, 1.25]),
        )
    elif kind == "long_rose":
        draw_rose(pen.with_frame(hub).with_changes(x=pen.x * (1 - hub), y=pen.y * (1 - hub)), uniform(1.8, 3))
    else:
        draw_pointer(pen, kind)
    letter_at, letter_ink, height = uniform(1.1, 1.55), pen.ink, radius * uniform(0.3, 0.75)
    if kind in ("drop", "star") or (kind != "rose" and flip_coin(0.45)):
        if kind in ("dart", "wedge", "arrow") and flip_coin(0.35):
            letter_at, height = -uniform(1.15, 1.4), height * 1.3
        else:
            is_inverted, letter_at = flip_coin(0.6 if kind == "drop" else 0.2), hub
            if kind != "star":
                pen.draw_polygon(
                    make_arc(hub, ring if kind == "drop" else uniform(0.25, 0.45)), pen.ink if is_inverted else 255
                )
                letter_ink = 255 if is_inverted else pen.ink
    if kind == "rose" or flip_coin(0.85):
        draw_letter(pen.with_changes(ink=letter_ink), letter_at, "N", height, face, degrees)
    if kind in ("rose", "cross", "long_rose") and letter_at > 1 and flip_coin(0.4):
        has_spokes, is_radial = kind == "rose" and flip_coin(0.25), flip_coin(0.3)
        for letter, along in zip(choice(["NESW"] * 4 + ["N S ", "NESO"]), (1, 1j, -1, -1j)):
            spoke = pen.with_frame(0j, along)
            if has_spokes:
                spoke.with_changes(width=randint(2, 4)).draw_line(0.4, letter_at - 0.25)
                spoke.fill([letter_at + 0.6, letter_at + 0.35 + 0.08j, letter_at + 0.35 - 0.08j], pen.ink)
            if letter not in "N ":
                draw_letter(
                    spoke if is_radial else pen, letter_at * (1 if is_radial else along), letter, height, face, degrees
                )


def draw_entrance_arrow(pen: Pen, face: str | None) -> None:
    """The tip is at the origin, and the outside is towards +y."""
    half, head, length = uniform(0.1, 0.27), uniform(0.16, 0.32), uniform(0.38, 0.7)
    shaft, kind = half * uniform(0.3, 0.55), choices(["block", "triangle", "line"], [6, 1.5, 2])[0]
    side = [complex(half, head), complex(shaft, head), complex(shaft, length)][: 3 if kind == "block" else 1]
    if kind == "line":
        pen.draw_line(0j, length * 1j)
        side = [complex(half / 2, head * 0.7)]
    pen.draw_polygon([0j, *side, *(-p.conjugate() for p in side[::-1])], choice([pen.ink, pen.ink, None, 255]))
    length = head if kind == "triangle" else length
    if flip_coin(0.45):
        pen.draw_text((length + 0.3) * 1j, choice(["IN", "IN", "In", "Entry"]), uniform(0.2, 0.36), face)
    pen.label_object(make_box(-max(half, 0.15), 0, max(half, 0.15), length), "arrow")
