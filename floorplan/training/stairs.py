"""Straight, turning and spiral stairs. Each fills (0, 0) to (w, d)."""

import cmath
from random import choice, uniform

from layout import flip_coin
from pen import FONTS, Pen, make_arc, make_box


def draw_flight(pen: Pen, w: float, d: float, going: float, fill: int | None) -> None:
    pen.draw_polygon(make_box(0, 0, w, d), fill)
    dashed_from = uniform(0.4, 0.8) * w if flip_coin(0.15) else w
    for k in range(int(w / going) + 1):
        pen.draw_dashes([k * going, complex(k * going, d)], 0.05) if k * going > dashed_from else pen.draw_line(
            k * going, complex(k * going, d)
        )
    if flip_coin(0.25):
        pen.draw_line(w * 0.4, complex(w * 0.6, d))
    elif flip_coin(0.08):
        pen.draw_line(0j, complex(w, d), w, d * 1j)
    pen.label_object(make_box(0, 0, w, d), "stairs")


def draw_turn(pen: Pen, side: float, has_winders: bool, fill: int | None) -> None:
    """A square landing, or winders around (0, `side`)."""
    pen.draw_polygon(make_box(0, 0, side, side), fill)
    winders: list[list[complex]] = [
        [side],
        [side * 0.58, complex(side, side * 0.42)],
        [side * 0.4, side, complex(side, side * 0.6)],
    ]
    for tip in choice(winders) if has_winders else []:
        pen.draw_line(side * 1j, tip)
    pen.label_object(make_box(0, 0, side, side), "stairs")


def draw_walking_line(pen: Pen, points: list[complex]) -> None:
    if flip_coin(0.3):
        return
    points = points if flip_coin(0.5) else points[::-1]
    pen.draw_line(*points)
    tip = pen.with_frame(points[-1], (points[-1] - points[-2]) / abs(points[-1] - points[-2]))
    choice([tip.draw_polygon, lambda head: tip.fill(head, pen.ink)])([-0.18 - 0.07j, 0j, -0.18 + 0.07j])
    if flip_coin(0.3):
        pen.draw_text(points[0], choice(["Up", "UP", "Dn", "DN"]), 0.22, choice(FONTS))


def draw_stairs(pen: Pen, w: float, d: float, fill: int | None) -> None:
    going, winds = uniform(0.19, 0.28), flip_coin(0.3) and w > d + 0.5
    draw_flight(pen, w - d * winds, d, going, fill)
    if winds:
        draw_turn(pen.with_frame(w - d), d, True, fill)
    for y in choice([[], [], [0.06], [d - 0.06]]):
        pen.draw_line(y * 1j, complex(w, y))
    draw_walking_line(pen, [complex(0.1, d / 2), complex(w * uniform(0.6, 0.95), d / 2)])


def draw_turning_stairs(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A quarter turn, or a half turn."""
    pen = pen.with_frame(w, -1, -1) if flip_coin(0.5) else pen
    is_half_turn, going, has_winders = d < 2 and flip_coin(0.55), uniform(0.19, 0.28), flip_coin(0.7)
    side = d / 2 if is_half_turn else uniform(0.7, 0.95)
    draw_flight(pen, w - side, side, going, fill)
    draw_turn(pen.with_frame(w - side), side, has_winders, fill)
    path = [complex(0.1, side / 2), complex(w - side / 2, side / 2), complex(w - side / 2, d - side / 2)]
    if is_half_turn:
        draw_turn(pen.with_frame(complex(w - side, d), 1, -1), side, has_winders, fill)
        length = (w - side) * choice([1, uniform(0.3, 1)])
        draw_flight(pen.with_frame(complex(w - side, side), -1, -1), length, side, going, fill)
        for half in choice([[], [], [0.04], [0.03, 0.08]]):
            # The well between the flights, which resembles a window.
            pen.draw_polygon(make_box(0, side - half, w - side, side + half), choice([None, 255]))
        path.append(complex(w - side - length + 0.1, d - side / 2))
    else:
        draw_flight(pen.with_frame(complex(w, side), 1j), d - side, side, going, fill)
    draw_walking_line(pen, path)


def draw_spiral_stairs(pen: Pen, w: float, d: float, fill: int | None) -> None:
    center, radius = complex(w, d) / 2, min(w, d) / 2
    pen.draw_polygon(make_arc(center, radius), fill)
    if flip_coin(0.5):
        pen.draw_polygon(make_arc(center, radius - 0.06))
    for k in range(13):
        pen.draw_line(center, center + cmath.rect(radius, k * 0.4))
    pen.label_object(make_arc(center, radius), "stairs")
