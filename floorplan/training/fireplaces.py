"""Fireplaces and flues. A fireplace's frame has its origin at the middle of its wall's face, and the room towards +y."""

from __future__ import annotations

from random import choice, randint, uniform
from typing import TYPE_CHECKING

from layout import flip_coin
from pen import Pen, make_arc, make_box

if TYPE_CHECKING:
    from sheet import Sheet


def draw_hearth(pen: Pen, half: float, depth: float) -> None:
    """Draws one to three nested outlines in front of the wall."""
    chamfer, fill = choice([0, 0, 0, depth * 0.6]), choice([None, 255, 255, 210])
    for index in range(choice([1, 2, 2, 3])):
        x, y = half * (1 - index * uniform(0.12, 0.25)), depth * (1 - index * uniform(0.15, 0.35))
        pen.draw_polygon([-x, complex(chamfer - x, y), complex(x - chamfer, y), x], None if index else fill)


def draw_firebox(pen: Pen, half: float, depth: float) -> None:
    """Cuts a rectangular, splayed or elliptical recess into the chimney breast."""
    back = half * choice([1, 1, uniform(0.5, 0.9)])
    outline = [-half + 0.02j, complex(-back, -depth), complex(back, -depth), half + 0.02j]
    if flip_coin(0.15):
        pen.draw_polygon(make_arc(0j, half, squash=depth / half), 255)
    elif flip_coin(0.5):
        pen.draw_polygon(outline, 255)
    else:
        pen.fill(outline, 255)


def draw_surround(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    """A fireplace on a wall with no chimney breast. It fills (0, 0) to (w, d)."""
    center = pen.with_frame(w / 2)
    draw_hearth(center, w / 2, d)
    center.draw_polygon([-w * 0.14, complex(-w * 0.25, d * 0.55), complex(w * 0.25, d * 0.55), w * 0.14])
    for x in (0, w - 0.15) if flip_coin(0.3) else ():
        pen.draw_polygon(make_box(x, 0, x + 0.15, d * 0.7), choice([pen.ink, 255]))
    pen.label_object(make_box(0, 0, w, max(d, 0.25)), "fireplace")


def draw_flue(pen: Pen, box: list[complex]) -> None:
    """Draws a cross on a white square."""
    pen.draw_polygon(box, 255)
    pen.draw_line(box[0], box[2])
    pen.draw_line(box[1], box[3])


def draw_fireplaces(sheet: Sheet) -> None:
    """Draws a hearth or a firebox on some chimney breasts, and a flue in some ducts."""
    for corner, along, length, depth in sheet.home.blocks:
        pen = sheet.pen.with_frame(corner + along * complex(length / 2, depth), along, 1 if depth > 0 else -1)
        if 0.3 < length < 0.7 and abs(depth) > length * 0.7 and not sheet.plain and flip_coin(0.5):
            inset = uniform(0.02, 0.08)
            draw_flue(pen, make_box(inset - length / 2, 0.05 - abs(depth), length / 2 - inset, -inset))
        rooms = (room for room, purpose in enumerate(sheet.home.purposes) if purpose in ("living", "bed", "kitchen"))
        if not any(sheet.is_in_room(room, pen.to_world(0.3j)) for room in rooms):
            continue
        if not 0.9 < length < 2.2 or not 0.22 < abs(depth) < 0.9 or not flip_coin(0.65):
            continue
        half, reach, has_hearth = length * uniform(0.28, 0.5), uniform(0.08, 0.45), flip_coin(0.6)
        if not has_hearth or flip_coin(0.5):
            half = max(half, length * 0.3)
            draw_firebox(pen, length * uniform(0.17, 0.3), min(abs(depth) - 0.05, uniform(0.15, 0.35)))
        if has_hearth:
            draw_hearth(pen.with_changes(ink=choice([pen.ink, randint(min(pen.ink, 200), 215)])), half, reach)
        if flip_coin(0.15):
            pen.draw_text((reach + 0.15) * 1j, choice(["FP", "F/P", "Fireplace"]), 0.2, sheet.face)
        pen.label_object(make_box(-half, -0.1, half, max(reach * has_hearth, 0.25)), "fireplace")
