"""Everything on a sheet that is not the home: labels, arrows, titles and gardens."""

from __future__ import annotations

import cmath
import math
from random import choice, choices, randint, random, uniform
from typing import TYPE_CHECKING

from clutter import draw_glyphs
from compass import draw_compass, draw_entrance_arrow
from distractors import draw_site_plan, draw_table_grid
from furniture import draw_car, draw_table
from layout import OUTSIDE, flip_coin
from patterns import make_pattern
from pen import CANVAS_SIZE, FONTS, make_arc, make_box
from stairs import draw_stairs

if TYPE_CHECKING:
    from sheet import Sheet

NAMES_BY_PURPOSE = {
    "bed": "Bedroom|Bedroom 2|Master\nBedroom|Study|Chambre 1|Chambre 3|Zimmer|MH|Bed 3|Dormitorio|Sovrum|Bureau",
    "living": "Reception Room|Living|Lounge|Séjour|Salon|Repas|OH|Reception /\nKitchen /\nDining|Family|Wohnen|Sala",
    "kitchen": "Kitchen|Kitchen|Cuisine|Cuisine|Kitchen /\nDining Room|Küche|Cocina|Kök",
    "bath": "Bath|Bathroom|Bains|Douche|Shower\nRoom|En Suite|Bad|KH|Baño",
    "wc": "WC|W.C|Toilet",
    "hall": "Hall|Entrance|Entrée|Degt.|Landing|Flur|Hallway|Palier",
    "stairs": "Hall|Up|Dn",
    "store": "Store|Cellier|Utility|Dressing|WIC|Pantry|Laundry",
    "balcony": "Balcony|Balcony|Terrace|Terrasse|Balcon|Patio|Roof Terrace|Garden|Balkon|Deck|Terrasse\ncouverte",
    "garage": "Garage|Double Garage",
    "closet": "C|B|St|W|A/C|Store|Store|Cupboard|Pl.",
    "shaft": "PS|Duct",
}
NOTES = [
    "Ground Floor",
    "Second Floor",
    "Approx. Gross Internal Area\n732 sq ft / 68 sq m",
    "IN",
    "Not to scale. For illustration only",
    "Type 14 B",
    "N",
    "3450",
]


def generate_size_text() -> str:
    a, b = uniform(2, 7), uniform(2, 5)
    metric, feet = f"{a:.2f}m x {b:.2f}m", f"{int(a * 3.3)}'{randint(0, 11)} x {int(b * 3.3)}'{randint(0, 11)}"
    return choice([f"\n{metric}\n{feet}", f"\n{feet}\n({metric})", f"\n{metric}", f"\n{a * b:.1f} m2", ""])


def draw_notes(sheet: Sheet) -> None:
    pen, home = sheet.pen.with_changes(ink=sheet.text_ink), sheet.home
    height, squeeze, capitals, upright = (
        uniform(0.17, 0.55 if sheet.technical else 0.48),
        uniform(0.7, 1.1),
        flip_coin(0.5),
        flip_coin(0.1),
    )
    arrows, barb, ruled = flip_coin(0.55 if sheet.plain else 0.1), uniform(0.1, 0.22), flip_coin(0.15)
    has_glyphs = not sheet.plain and flip_coin(0.1)
    barb_fill = choice([pen.ink] * 4 + [None])
    for outline, room in list(sheet.iter_areas())[: len(home.cells)]:
        center, size = (outline[0] + outline[2]) / 2, outline[2] - outline[0]
        if not room or not sheet.is_in_room(room, center):
            continue
        if sheet.technical and min(size.real, size.imag) > 1.4 and flip_coin(0.3):
            ring = make_arc(center + complex(uniform(-0.3, 0.3), uniform(-0.3, 0.3)), uniform(0.3, 0.75))
            choice([sheet.pen.draw_dashes, sheet.pen.draw_polygon])(
                ring if flip_coin(0.75) else make_box(center.real, center.imag, center.real + 0.4, center.imag + 1)
            )
        purpose = home.purposes[room]
        content = choice(NAMES_BY_PURPOSE[purpose].split("|"))
        content = content.upper() if capitals else content
        if min(size.real, size.imag) < 1.9:
            if flip_coin(
                {"balcony": 0.85, "closet": 0.3 * (not home.has_plain_closet_fronts)}.get(
                    purpose, 0.7 if sheet.technical else 0.3
                )
            ):
                content += generate_size_text() * (purpose != "closet" and flip_coin(0.5))
                pen.draw_text(
                    center,
                    content,
                    min(height, 0.5 if sheet.technical else 0.36) * 0.85,
                    sheet.face,
                    size.imag > size.real * 1.5 and flip_coin(0.4),
                )
            continue
        at = center + complex(uniform(-0.1, 0.1) * size.real, choice([0.1, 0.1, 0.35]) * uniform(-1, 1) * size.imag)
        if has_glyphs:
            draw_glyphs(pen.with_frame(at), randint(2, 5), height)
        elif flip_coin(0.92):
            background = 255 if flip_coin(0.3 if purpose == "balcony" else 0.02) else None
            content += generate_size_text()
            pen.draw_text(
                at, content, min(height, size.real / uniform(5, 8)), sheet.face, upright, squeeze, background=background
            )
        for along, reach in ((1, size.real), (-1, size.real), (1j, size.imag), (-1j, size.imag)) if arrows else ():
            tip = pen.with_frame(
                center + along * (reach / 2 - uniform(0.05, 0.15)) + along * 1j * uniform(-0.6, 0.6), -along
            )
            tip.with_changes(width=1).draw_polygon(
                [0j, complex(barb, barb * 0.4), complex(barb, -barb * 0.4)], barb_fill
            )
            tip.with_changes(width=1).draw_line(0j, reach * 0.4 if ruled else choice([barb, 0.4]))
        if flip_coin(0.08):
            sheet.pen.draw_dashes([outline[0] + 0.7j, outline[1] + 0.7j] if flip_coin(0.6) else make_arc(center, 0.7))
        if flip_coin(0.04):
            sheet.pen.draw_line(*make_arc(center + 2, 2, math.pi, math.pi * uniform(1.3, 1.6)))
    for wall in home.walls:
        for low, high, kind, _ in wall.openings:
            if sheet.technical and flip_coin(0.1):
                tag = sheet.pen.with_frame(wall.start + wall.along * complex((low + high) / 2, uniform(-0.5, 0.5)))
                tag.draw_polygon(make_arc(0j, 0.2))
                tag.draw_text(0j, f"D{randint(1, 9)}", 0.2, sheet.face)
            is_exterior_door = kind in ("door", "double") and high - low < 1.06 and OUTSIDE in (wall.left, wall.right)
            side = 1 if wall.right == OUTSIDE else -1
            if is_exterior_door and sheet.technical and flip_coin(0.4):
                at = wall.start + wall.along * complex((low + high) / 2, side * uniform(0.7, 1.2))
                pen.draw_text(at, choice(["PORCHE", "Porche", "PORCH"]), min(height, 0.35), sheet.face)
            elif is_exterior_door and flip_coin(0.7):
                mark = pen.with_frame(
                    wall.start
                    + wall.along * complex((low + high) / 2, side * (wall.thickness / 2 + uniform(-0.25, 0.35))),
                    wall.along,
                    side,
                )
                draw_entrance_arrow(mark.with_changes(ink=choice([pen.ink, sheet.pen.ink])), sheet.face)


def draw_surroundings(sheet: Sheet) -> None:
    """Titles, compasses, logos, frames, paving and trees: none of them is part of the home."""
    pen, size = sheet.pen.with_changes(ink=sheet.ink), sheet.home.size
    if sheet.backdrop != pen.paper:
        # The off-white background of a picture that was pasted on the page.
        margins = [uniform(0.2, 2) for _ in range(4)]
        backdrop = make_box(-margins[0], -margins[1], size.real + margins[2], size.imag + margins[3])
        pen.fill(backdrop, sheet.backdrop)
    for _ in range(randint(1, 9)):
        away = uniform(0.8, 3.5)
        at = choice(
            [
                complex(uniform(0, size.real), choice([-away, size.imag + away])),
                complex(choice([-away - 1, size.real + away + 1]), uniform(0, size.imag)),
            ]
        )
        kind = choices(
            ["text", "logo", "label", "tree", "paving", "bar", "car", "table", "site", "furniture"],
            [8, 1, 3, 2 * (not sheet.plain), 0.5 * (not sheet.plain), 1, 0.4, 0.7, 0.4, 1.5 * sheet.technical],
        )[0]
        if kind == "label" and flip_coin(0.4):
            at = complex(uniform(0, size.real), choice([-uniform(0.7, 1), size.imag + uniform(0.7, 1)]))
        here, radius = pen.with_frame(at), uniform(0.4, 1)
        if kind == "text":
            here.draw_text(0j, choice(NOTES), uniform(0.2, 0.65), choice(FONTS))
        elif kind in ("car", "table", "site"):
            # These are large, so they extend away from the home.
            outwards = at - size / 2
            here = here.with_changes(x=math.copysign(1, outwards.real), y=math.copysign(1, outwards.imag) * 1j)
            if kind == "car":
                draw_car(here.with_changes(ink=sheet.pen.ink), 1.8, 4.3, None)
            else:
                (draw_table_grid if kind == "table" else draw_site_plan)(here, uniform(2.5, 6), uniform(1.5, 5))
        elif kind == "logo":
            here.fill(make_box(-radius * uniform(1, 2), -radius, radius, radius), randint(0, 200))
            here.with_changes(ink=255).draw_text(0j, choice(["HOMES", "201", "A&B"]), radius * 0.6, sheet.face)
        elif kind == "label":
            frame = here.with_changes(width=randint(1, 3), ink=choice([pen.ink, randint(100, 220), 240]))
            frame.draw_polygon(make_box(-1.1, -0.55, 1.1, 0.55), choice([None, 255, 240, 247]))
            frame.draw_line(*((size / 2 - at) / abs(size / 2 - at) * reach for reach in (1, uniform(1, away + 2))))
            name = choice(NAMES_BY_PURPOSE[choice(["bath", "kitchen", "store", "bed"])].split("|"))
            here.draw_text(0j, name + generate_size_text(), 0.27, sheet.face)
        elif kind == "furniture":
            draw_table(here.with_changes(ink=sheet.pen.ink), uniform(1.4, 2), 1.5, None)
        elif kind == "tree":
            for _ in range(randint(3, 40)):
                here.draw_polygon(
                    make_arc(cmath.rect(radius * random(), uniform(0, 7)), uniform(0.05, 0.4))[::3], choice([None, 180])
                )
        elif kind == "paving":
            here.fill(make_box(-uniform(1, 4), -uniform(1, 3), uniform(1, 4), uniform(1, 3)), 255, "mask")
            here.paste_through_mask(
                make_pattern(["dots", "hatch", "cross"], [12, 20], randint(80, 220), randint(200, 255))
            )
        else:
            for k in range(5):
                here.draw_polygon(make_box(k * 0.8 - 2, 0, k * 0.8 - 1.2, 0.12), pen.ink if k % 2 else 255)
    if not sheet.plain and flip_coin(0.2):
        draw_garden(sheet)
    for _ in range(choice([0, 1, 2, 2])):
        radius = math.exp(uniform(math.log(22), math.log(85))) / pen.scale
        away = radius * 1.5 + uniform(0.4, 1)
        at = complex(uniform(0, size.real), choice([-away, size.imag + away]))
        if flip_coin(0.5):
            at = complex(choice([-away, size.real + away]), uniform(0, size.imag))
        compass = pen.with_frame(at, cmath.rect(1, uniform(0, math.tau)))
        draw_compass(compass.with_changes(ink=sheet.text_ink), radius)
        compass.label_object(make_arc(0j, radius * 1.1), "compass")
    if flip_coin(0.15):
        gap = uniform(1.2, 3)
        pen.with_changes(width=randint(1, 7)).draw_polygon(make_box(-gap, -gap, size.real + gap, size.imag + gap))


def draw_garden(sheet: Sheet) -> None:
    """Hedges, paths and steps, right up to the walls."""
    size = sheet.home.size
    for _ in range(randint(4, 14)):
        bush = sheet.pen.with_frame(complex(uniform(-2, size.real + 2), uniform(-2, size.imag + 2))).with_changes(
            ink=randint(0, 110), width=randint(1, 3)
        )
        radius, ring = uniform(0.6, 2.5), flip_coin(0.4)
        for _ in range(int(radius * randint(30, 130))):
            at = cmath.rect(radius * (uniform(0.8, 1) if ring else random() ** 0.5), uniform(0, 7))
            bush.draw_line(*(at + complex(uniform(-0.14, 0.14), uniform(-0.14, 0.14)) for _ in range(4)))
    if flip_coin(0.5):
        draw_stairs(sheet.pen.with_frame(complex(uniform(0, size.real), -1.3)), 2.5, 1, None)
        sheet.pen.images["things"].paste(0, (0, 0, CANVAS_SIZE, CANVAS_SIZE))
