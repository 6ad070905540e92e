"""Draws floor finishes, and places furniture symbols on them."""

from __future__ import annotations

import cmath
from collections.abc import Sequence
from random import choice, randint, random, uniform
from typing import TYPE_CHECKING

from clutter import draw_watermark
from fireplaces import draw_flue
from fitted_kitchens import draw_fitted_kitchen
from furniture import draw_hangers, list_symbols
from layout import OUTSIDE, flip_coin
from patterns import make_pattern
from pen import ZONE_CLASSES, make_arc, make_box
from stairs import draw_stairs, draw_turning_stairs
from textures import make_grain

if TYPE_CHECKING:
    from sheet import Sheet

BoundingBox = tuple[float, float, float, float]  # (x0, y0, x1, y1) in metres
WALL_TO_WALL_SYMBOLS = ("draw_kitchen", "draw_bare_worktop", "draw_stairs", "draw_wardrobe", "draw_shelves")
# These get the label "furniture", so that the reader can tell a drawn object that it left out from a text or a line.
LOOSE_SYMBOLS: tuple[str, ...] = (
    "draw_sofa",
    "draw_table",
    "draw_cabinet",
    "draw_cupboards",
    "draw_dark_table",
    "draw_washer",
)
LOOSE_SYMBOLS += ("draw_sectional_sofa", "draw_desk", "draw_boiler", "draw_laundry_machine", "draw_round_table")
FLOOR_PATTERNS = ["tiles", "tiles", "boards", "planks", "cross", "cross", "dots", "stipple"]
CLOSET_TAGS = [
    "PL",
    "PL.",
    "pl",
    "Placard",
    "PLACARD",
    "ROBE",
    "BIR",
    "CL",
    "Closet",
    "Wardrobe",
    "W",
    "Cupboard",
    "Ward.",
    "Store",
    "Linen",
    "Eaves",
]


def draw_floors(sheet: Sheet) -> None:
    pen, home = sheet.pen, sheet.home
    tint = (
        choice([255] * 6 + [randint(205, 250), None])
        if sheet.plain
        else pen.paper
        if sheet.technical
        else choice([255, pen.paper, None, None])
    )
    tones = [tint or randint(choice([135, 190]), 255) for _ in home.purposes]
    for room, purpose in enumerate(home.purposes):
        if purpose == "balcony" and sheet.balcony_finish == "tone":
            tones[room] = randint(160, 235)
    sheet.floor_tones = tones
    for outline, room in sheet.iter_areas():
        purpose = home.purposes[room]
        pen.fill(outline, sheet.backdrop if room == OUTSIDE else tones[room])
        pen.label_structure(outline, "outside" if room == OUTSIDE else "floor")
        zone = "bath" if purpose == "wc" else purpose if purpose in ZONE_CLASSES else "room"
        pen.fill(outline, ZONE_CLASSES.index(zone) if room else 0, "zones")
        pen.label_object(outline, "wardrobe" if purpose == "closet" else "nothing")
    probability = 0.01 if sheet.plain else choice([0, 0.1, 0.5])
    for room, purpose in enumerate(home.purposes):
        if room and flip_coin(0.8 * sheet.is_rendered + 0.2 * (purpose == "balcony" and tones[room] < 236)):
            for outline, owner in sheet.iter_areas():
                pen.fill(outline, 255 * (owner == room), "mask")
            pen.paste_through_mask(make_grain(min(tones[room], randint(150, 245))))
        elif room and flip_coin(
            (sheet.balcony_finish == "pattern")
            if purpose == "balcony"
            else probability * (2 if purpose == "bath" else 1)
        ):
            for outline, owner in sheet.iter_areas():
                pen.fill(outline, 255 * (owner == room), "mask")
            ground = choice([tones[room], tones[room] if sheet.technical else randint(150, 240)])
            ink = choice(
                [
                    ground - randint(15, 40),
                    ground - randint(20, 70),
                    pen.ink if sheet.technical else ground - randint(20, 70),
                    pen.ink,
                ]
            )
            pen.paste_through_mask(make_pattern(FLOOR_PATTERNS, [8, 12, 20, 34, 48, 72], ink, ground))
    if flip_coin(0.18):
        draw_watermark(sheet)


def check_bounds(sheet: Sheet, points: Sequence[complex]) -> tuple[BoundingBox, bool]:
    """Returns the bounding box of `points`, and whether it overlaps no reserved box."""
    xs, ys = [p.real for p in points], [p.imag for p in points]
    new = min(xs), min(ys), max(xs), max(ys)
    free = not any(
        new[0] < b[2] - 0.02 and b[0] < new[2] - 0.02 and new[1] < b[3] - 0.02 and b[1] < new[3] - 0.02
        for b in sheet.reserved
    )
    return new, free


def reserve_doorways(sheet: Sheet) -> None:
    for wall in sheet.home.walls:
        for low, high, kind, side in wall.openings:
            if kind != "window":
                corners = make_box(low, -0.25 * side, high, 0.5 * side)
                sheet.reserve_area([wall.start + wall.along * p for p in corners])
                approach = make_box(low, -0.7, high, 0.7)
                sheet.doorways.append(check_bounds(sheet, [wall.start + wall.along * p for p in approach])[0])
    for corner, along, length, depth in sheet.home.blocks:
        sheet.reserve_area([corner, corner + along * complex(length, depth)])
    sheet.reserved += [check_bounds(sheet, outline)[0] for outline, _ in sheet.home.patches]


def draw_steps(sheet: Sheet, room: int, fill: int | None) -> None:
    """Draws wall-to-wall stairs, which the network must distinguish from a row of cupboards."""
    outline = next((outline for outline, owner in sheet.iter_areas() if owner == room), None)
    if outline is None:
        return
    size = outline[2] - outline[0]
    long, wide = max(size.real, size.imag), min(size.real, size.imag)
    pen = sheet.pen.with_frame(outline[0]) if size.real > size.imag else sheet.pen.with_frame(outline[0], 1j, -1)
    run = min(long, uniform(0.5, 3))
    pen = pen.with_frame((long - run) * choice([0, 1, random()]))
    corners = [pen.to_world(p) for p in make_box(0.1, 0.1, run - 0.1, wide - 0.1)]
    bounds, free = check_bounds(sheet, corners)
    if free and wide < 2.4 and all(sheet.is_in_room(room, p) for p in corners):
        sheet.reserved.append(bounds)
        flights = 1 + (wide > 1.6)
        if flights == 2 and run > wide * 0.8 and flip_coin(0.7):
            return draw_turning_stairs(pen, run, wide, fill)
        for k in range(flights):
            draw_stairs(pen.with_frame(k * wide / flights * 1j), run, wide / flights, fill)


def draw_shaft(sheet: Sheet, room: int) -> None:
    for box in (outline for outline, owner in sheet.iter_areas() if owner == room and len(outline) == 4):
        if flip_coin(0.7 if sheet.plain else 0.2):
            sheet.pen.fill(box, sheet.ink)
            sheet.pen.label_structure(box, "wall")
            continue
        if abs(box[2] - box[0]) > 1.9:
            # The car of a lift.
            for inset in (0.25 + 0.25j, 0.3 + 0.3j):
                low, high = box[0] + inset, box[2] - inset
                sheet.pen.draw_polygon(make_box(low.real, low.imag, high.real, high.imag))
            if flip_coin(0.5):
                continue
        sheet.pen.draw_line(box[0], box[2])
        if flip_coin(0.8):
            sheet.pen.draw_line(box[1], box[3])


def draw_columns(sheet: Sheet) -> None:
    """Draws free-standing columns. Their structure label stays floor, so that they do not divide a room."""
    home, is_round, half = sheet.home, flip_coin(0.3), uniform(0.09, 0.28)
    fill = sheet.ink if sheet.plain or flip_coin(0.75) else randint(90, 190)
    for _ in range(randint(2, 9)):
        center = complex(uniform(-1, home.size.real + 1), uniform(-1, home.size.imag + 1))
        reach = complex(half * choice([1, 1, uniform(1, 1.8)]), half)
        corners = [center + p for p in make_box(-reach.real - 0.45, -half - 0.45, reach.real + 0.45, half + 0.45)]
        is_clear = any(all(sheet.is_in_room(room, p) for p in corners) for room in range(len(home.purposes)))
        if is_clear and check_bounds(sheet, corners)[1]:
            pen = sheet.pen.with_frame(center).with_changes(ink=sheet.ink)
            outline = make_arc(0j, half) if is_round else make_box(-reach.real, -half, reach.real, half)
            pen.draw_polygon(outline, fill)
            if not is_round and half > 0.15 and not sheet.plain and flip_coin(0.4):
                draw_flue(pen, [corner * 0.85 for corner in outline])
            pen.label_object(outline, "column")


def draw_furniture(sheet: Sheet) -> None:
    home, furnished = sheet.home, flip_coin(0.06 if sheet.plain else 0.45 if sheet.technical else 0.75)
    fill = choice(
        [None, None, None, 255, 255, 255, randint(200, 245)] + [randint(110, 220)] * (not sheet.plain or flip_coin(0.2))
    )
    # Estate agents draw symbols larger than life.
    sanitary_scale = uniform(1, 1.3) if sheet.plain and flip_coin(0.4) else 1
    for room, purpose in enumerate(home.purposes):
        sides = [(wall, 1 if wall.right == room else -1) for wall in home.walls if room in (wall.left, wall.right)]
        if not room or not sides:
            continue
        if purpose == "closet":
            wall, side = max(sides, key=lambda pair: pair[0].length)
            pen = sheet.pen.with_frame(wall.start, wall.along, side)
            if flip_coin(0.7 if home.has_plain_closet_fronts else 0.1):
                tag = choice(CLOSET_TAGS if wall.length > 1.2 else CLOSET_TAGS[:3])
                pen.with_changes(ink=sheet.text_ink).draw_text(
                    complex(wall.length / 2, 0.3),
                    tag,
                    uniform(0.2, 0.33),
                    sheet.face,
                    degrees=pen.get_text_degrees() * (len(tag) > 3),
                )
            elif home.has_plain_closet_fronts or flip_coin(0.05 if sheet.plain else 0.5):
                draw_hangers(pen, wall.length, 0.55, None)
        if purpose == "shaft":
            draw_shaft(sheet, room)
        if purpose in ("hall", "stairs") and flip_coin(0.35):
            draw_steps(sheet, room, fill)
        has_kitchen = flip_coin({"kitchen": 0.65, "living": 0.35}.get(purpose, 0)) and draw_fitted_kitchen(
            sheet, room, sheet.floor_tones[room] if fill is None else fill
        )
        for symbol, width, depth, is_against_wall in list_symbols(purpose, furnished, sheet.technical):
            if has_kitchen and symbol.__name__ in ("draw_kitchen", "draw_galley", "draw_bare_worktop"):
                continue
            if symbol.__name__ in ("draw_toilet", "draw_sink"):
                width, depth = width * sanitary_scale, depth * sanitary_scale
            for attempt in range(24):
                wall, side = choice(sides)
                if symbol.__name__ in WALL_TO_WALL_SYMBOLS and (width > wall.length or flip_coin(0.5)):
                    width = max(1.2, min(4.5, wall.length - 0.12))
                if symbol.__name__ in ("draw_shower", "draw_bathtub") and 1.3 < wall.length < 2.2 and flip_coin(0.6):
                    width = wall.length - 0.12
                if symbol.__name__ == "draw_kitchen" and attempt > 10:
                    width, depth = uniform(1.3, max(1.4, width)), choice([0.62, depth])
                spare = wall.length - width - 0.1
                offset = complex(
                    0.05 + spare * choice([0, 1, random()]),
                    side * (wall.thickness / 2 + (0 if is_against_wall else uniform(0.8, 1.6))),
                )
                pen = sheet.pen.with_frame(wall.start + wall.along * offset, wall.along, side)
                if symbol.__name__ in ("draw_sofa", "draw_table") and not is_against_wall and flip_coin(0.4):
                    pen = pen.with_frame(0j, cmath.rect(1, uniform(-0.8, 0.8)))
                corners = [pen.to_world(p) for p in make_box(0.03, 0.03, width - 0.03, depth)]
                bounds, free = check_bounds(sheet, corners)
                if spare >= 0 and free and all(sheet.is_in_room(room, p) for p in corners):
                    sheet.reserved.append(bounds)
                    if symbol.__name__ in LOOSE_SYMBOLS and purpose != "closet":
                        pen.label_object(make_box(0, 0, width, depth), "furniture")
                    is_shaded = sheet.is_rendered and symbol.__name__ in (*LOOSE_SYMBOLS, "draw_bed")
                    symbol(pen, width, depth, randint(70, 250) if is_shaded else fill)
                    break
