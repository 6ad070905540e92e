"""Marks that resemble wardrobes, worktops or windows and are none of them, so they get no object label."""

from __future__ import annotations

import itertools
from random import choice, randint, uniform
from typing import TYPE_CHECKING

from layout import OUTSIDE, Wall, flip_coin
from patterns import make_pattern
from pen import ZONE_CLASSES, Pen, make_box

if TYPE_CHECKING:
    from sheet import Sheet

HABITABLE_PURPOSES = ("bed", "living", "hall", "store", "garage")


def draw_window_fitting(pen: Pen, low: float, high: float) -> None:
    """A window seat, a radiator cover or a curtain box. The room is towards +y."""
    margin = choice([0, 0, uniform(0, 0.3)])
    box = make_box(low - margin, 0, high + margin, uniform(0.15, 0.55))
    choice([pen.draw_polygon] * 2 + [pen.draw_dashes])([*box, box[0]])


def draw_ceiling_line(sheet: Sheet, pen: Pen, length: float) -> None:
    """A beam or the start of a sloping ceiling. It is dashed, or further from its wall than a cabinet's front."""
    is_dashed = flip_coin(0.6)
    y = uniform(0.3, 1.2) if is_dashed else choice([uniform(0.12, 0.3), uniform(0.85, 1.5)])
    ends = [y * 1j, complex(length, y)]
    pen.draw_dashes(ends, uniform(0.03, 0.15)) if is_dashed else pen.draw_line(*ends)
    if flip_coin(0.25) and abs(complex(pen.x).real) > 0.9:
        note = choice(["Restricted height", "ht. 1.80", "1.5m", "Eaves", "Skylight", "poutre"])
        pen.with_changes(ink=sheet.text_ink).draw_text(complex(length, y) / 2, note, 0.17, sheet.face)


def draw_lookalikes(sheet: Sheet) -> None:
    probability = choice([0.05, 0.15, 0.3])
    for wall in sheet.home.walls:
        for room, side in ((wall.right, 1), (wall.left, -1)):
            if wall.kind != "solid" or sheet.home.purposes[room] not in HABITABLE_PURPOSES:
                continue
            pen = sheet.pen.with_frame(wall.start + wall.along * side * wall.thickness / 2 * 1j, wall.along, side)
            for low, high, kind, _ in wall.openings:
                if kind == "window" and flip_coin(probability):
                    draw_window_fitting(pen, low, high)
            if wall.length > 2 and flip_coin(probability / 3):
                draw_ceiling_line(sheet, pen, wall.length)


def draw_niche(sheet: Sheet, wall: Wall, side: int) -> None:
    """Cuts a shallow recess into `wall`. Its structure label stays wall, unless it has doors."""
    width = uniform(0.25, 1.2)
    low = uniform(0.2, wall.length - width - 0.2)
    if any(low < end + 0.15 and start - 0.15 < low + width for start, end, _, _ in wall.openings):
        return
    half = wall.thickness / 2
    pen = sheet.pen.with_frame(wall.start + wall.along * low, wall.along, side)
    back = half - uniform(0.08, wall.thickness - 0.09)
    has_doors = wall.thickness > 0.3 and width > 0.45 and flip_coin(0.6)
    recess = make_box(0, 0.06 - half if has_doors else back, width, half + 0.02)
    pen.fill(recess, 255)
    if has_doors:
        pen.label_structure(recess, "floor")
        pen.label_object(recess, "wardrobe")
        pen.fill(recess, ZONE_CLASSES.index("closet"), "zones")
        sheet.style.draw_door(pen.with_frame(half * 1j), width, 0.02, "double" if width > 0.7 else "door", True, True)
        pen.label_structure(make_box(0, half - 0.05, width, half + 0.05), "door")
    elif flip_coin(0.7):
        pen.draw_line(half * 1j, complex(width, half))


def draw_niches(sheet: Sheet) -> None:
    walls = [wall for wall in sheet.home.walls if wall.kind == "solid" and wall.thickness > 0.2 and wall.length > 1.7]
    for _ in range(randint(1, 5) if walls else 0):
        wall, side = choice(walls), choice([1, -1])
        if sheet.home.purposes[wall.right if side > 0 else wall.left] not in ("outside", "balcony"):
            draw_niche(sheet, wall, side)


def draw_exterior_steps(sheet: Sheet) -> None:
    """A landing with steps before some exterior doors. Neither is part of the home."""
    tone = choice([255, randint(200, 240)])
    for wall in sheet.home.walls:
        for low, high, kind, _ in wall.openings if OUTSIDE in (wall.left, wall.right) else ():
            side = 1 if wall.right == OUTSIDE else -1
            pen = sheet.pen.with_frame(wall.start + wall.along * low, wall.along, side)
            depth, going, count = uniform(0.8, 1.4), uniform(0.22, 0.3), randint(1, 8)
            corners = make_box(-0.3 - count * going, 0.3, high - low + 0.3, depth)
            if kind == "window" or any(sheet.get_room(pen.to_world(point)) for point in corners) or flip_coin(0.4):
                continue
            pen.draw_polygon(make_box(-0.3, 0, high - low + 0.3, depth), tone)
            for k in range(count):
                pen.draw_polygon(make_box(-0.3 - (k + 1) * going, 0, -0.3 - k * going, depth), tone)


def draw_floor_zones(sheet: Sheet) -> None:
    """Heated floors, lowered ceilings and mats, none of which bounds a room."""
    for outline, room in list(sheet.iter_areas())[: len(sheet.home.cells)]:
        size = outline[2] - outline[0]
        if sheet.home.purposes[room] not in ("bed", "living") or min(size.real, size.imag) < 2.4 or flip_coin(0.6):
            continue
        pen = sheet.pen.with_frame(outline[0])
        if flip_coin(0.3):
            for row, column in itertools.product(range(int(size.imag / 0.9)), range(int(size.real / 1.8))):
                pen.with_frame(complex(column * 1.8 + row % 2 * 0.9, row * 0.9)).draw_polygon(make_box(0, 0, 1.8, 0.9))
            continue
        box = make_box(uniform(0.2, 0.8), uniform(0.2, 0.8), size.real - uniform(0.2, 1), size.imag - uniform(0.2, 1))
        if flip_coin(0.6):
            pen.fill(box, 255, "mask")
            pen.paste_through_mask(make_pattern(["stipple", "hatch", "dots"], [8, 12], randint(130, 220), pen.paper))
        pen.draw_dashes([*box, box[0]], uniform(0.04, 0.12))
