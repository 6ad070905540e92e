"""Furniture, and what each room holds. Each symbol has its back along y = 0 and fills (0, 0) to (w, d)."""

import cmath
import math
from collections.abc import Callable
from random import choice, randint, uniform

from fireplaces import draw_surround
from kitchens import draw_appliance, draw_bare_worktop, draw_galley, draw_island, draw_kitchen, draw_utility_run
from layout import flip_coin
from patterns import make_pattern
from pen import FONTS, Pen, make_arc, make_box, make_rounded_box
from sanitary import draw_bathtub, draw_corner_bathtub, draw_shower, draw_sink, draw_toilet, draw_vanity_wall
from stairs import draw_spiral_stairs, draw_stairs, draw_turning_stairs

Symbol = Callable[[Pen, float, float, int | None], None]
SymbolSpec = tuple[Symbol, float, float, bool]


def draw_bed(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_box(0, 0, w, d), fill)
    pillows = (1 + (w > 1.2)) * flip_coin(0.85)
    for k in range(pillows):
        pen.draw_polygon(
            make_rounded_box(w * k / pillows + 0.1, 0.1, w * (k + 1) / pillows - 0.1, 0.45, 0.06), choice([255, fill])
        )
    if flip_coin(0.85):
        pen.draw_line(0.6j, complex(w, choice([0.6, 0.6, 1.1])))
    if flip_coin(0.15):
        pen.draw_dashes([-0.5, complex(-0.5, d + 0.5), complex(w + 0.5, d + 0.5), w + 0.5], uniform(0.02, 0.08))
    if flip_coin(0.25):
        pen.draw_line(0.6j, complex(w, d), *([d * 1j, complex(w, 0.6)] * randint(0, 1)))
    for x in (-0.45, w + 0.05) if flip_coin(0.4) else ():
        pen.draw_polygon(make_box(x, 0, x + 0.4, 0.4), fill)
    pen.label_object(make_box(0, 0, w, d), "bed")


def draw_sofa(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_rounded_box(0, 0, w, d, uniform(0.01, 0.15)), fill)
    seats = max(1, round(w / 0.8))
    for k in range(seats):
        pen.draw_polygon(
            make_rounded_box(0.16 + (w - 0.32) * k / seats, 0.2, 0.16 + (w - 0.32) * (k + 1) / seats, d, 0.04)
        )


def draw_sectional_sofa(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """Modules along the back, and along one side."""
    pen, seat, radius = pen.with_frame(w, -1, -1) if flip_coin(0.5) else pen, uniform(0.7, 0.95), uniform(0.005, 0.1)
    has_side_back = flip_coin(0.6)
    for frame, length in ((pen.with_frame(0j, 1j, -1), d), (pen, w)):
        count = max(1, round(length / seat))
        for k in range(count):
            low, high = length * k / count, length * (k + 1) / count
            frame.draw_polygon(make_rounded_box(low, 0, high, seat, radius), fill or 255)
            if frame is pen or has_side_back:
                frame.draw_polygon(make_rounded_box(low, 0, high, 0.22, radius))
    pen.label_object(make_box(seat, seat, w, d), "nothing")


def draw_desk(pen: Pen, w: float, d: float, fill: int | None) -> None:
    chair = pen.with_frame(complex(w * uniform(0.3, 0.7), d - 0.3), cmath.rect(1, uniform(-0.6, 0.6)))
    chair.draw_polygon(make_rounded_box(-0.23, -0.23, 0.23, 0.23, uniform(0.02, 0.2)), fill)
    chair.draw_polygon(make_box(-0.22, 0.2, 0.22, 0.27), fill)
    pen.draw_polygon(make_box(0, 0, w, d - 0.42), fill or 255)
    if flip_coin(0.5):
        pen.draw_polygon(make_box(w / 2 - 0.25, 0.12, w / 2 + 0.25, uniform(0.16, 0.4)), choice([None, pen.ink]))


def draw_round_table(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_arc(complex(w, d) / 2, w / 2, squash=d / w), fill)


def draw_table(pen: Pen, w: float, d: float, fill: int | None) -> None:
    if flip_coin(0.3):
        count, center = randint(3, 8), complex(w, d) / 2
        for k in range(count):
            turn = cmath.rect(1, math.tau * k / count)
            chair = pen.with_frame(center + complex(turn.real * w, turn.imag * d) * 0.38, turn)
            chair.draw_polygon(make_rounded_box(-0.2, -0.2, 0.2, 0.2, 0.08), fill)
            chair.draw_polygon(make_box(0.16, -0.22, 0.23, 0.22), fill)
        pen.draw_polygon(make_arc(center, w * 0.35, squash=d / w), fill or 255)
        return
    gap = choice([0, 0, uniform(0.1, 0.4)])
    radius, has_backs = choice([0.005, 0.03, 0.08]), flip_coin(0.5)
    for k in range(max(1, int((w - 0.3) / 0.55))):
        for y, back in ((-0.1, -0.03), (d - 0.35, d + 0.03)):
            pen.draw_polygon(make_rounded_box(0.25 + k * 0.55, y, 0.69 + k * 0.55, y + 0.45, radius), fill)
            if has_backs:
                pen.draw_line(complex(0.25 + k * 0.55, back), complex(0.69 + k * 0.55, back))
    pen.draw_polygon(
        make_box(0.1, 0.3 + gap / 2, w - 0.1, d - 0.3 - gap / 2)
        if flip_coin(0.7)
        else make_arc(complex(w, d) / 2, w * 0.42, squash=d / w * 0.8),
        fill or 255,
    )


def draw_cabinet(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_box(0, 0, w, d), fill)
    if flip_coin(0.25):
        pen.draw_line(0j, complex(w, d))
    elif flip_coin(0.2):
        pen.draw_polygon(make_arc(complex(w, d) / 2, min(w, d) * 0.35))


def draw_cupboards(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A row of fitted units and appliances, as architects draw them."""
    count, lined = max(1, round(w / uniform(0.45, 0.7))), flip_coin(0.6)
    for k in range(count):
        unit, wide, mark = pen.with_frame(w * k / count), w / count, choice(["rail", "bolt", "dashed", "", ""])
        if mark == "dashed":
            unit.draw_dashes([0j, wide, complex(wide, d), d * 1j, 0j])
            continue
        unit.draw_polygon(make_box(0, 0, wide, d), fill)
        if lined:
            unit.draw_polygon(make_box(0.025, 0.025, wide - 0.025, d - 0.04))
        if mark == "rail":
            unit.draw_dashes([d / 2 * 1j, complex(wide, d / 2)])
        elif mark == "bolt":
            unit.draw_line(0j, complex(wide * 0.6, d * 0.4), complex(wide * 0.4, d * 0.6), complex(wide, d))


def draw_fitted_wardrobes(pen: Pen, w: float, d: float, fill: int | None) -> None:
    draw_cupboards(pen, w, d, fill)
    pen.label_object(make_box(0, 0, w, d), "wardrobe")


def draw_shelves(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    """The front edge of a straight or L-shaped shelf."""
    depth = uniform(0.28, 0.55)
    edge = [
        depth * 1j,
        *([complex(w - depth, depth), complex(w - depth, d)] if flip_coin(0.6) else [complex(w, depth)]),
    ]
    pen.draw_line(*edge) if flip_coin(0.7) else pen.draw_dashes(edge)


def draw_dark_table(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    pen.fill(make_box(0, 0, w, d), randint(0, 120))
    pen.draw_polygon(make_box(0.1, 0.1, w - 0.1, d - 0.1), randint(120, 255))


def draw_hangers(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    pen.draw_dashes([d / 2 * 1j, complex(w, d / 2)], choice([0.08, 5]))
    for k in range(1, int(w / 0.15) * randint(0, 1)):
        pen.draw_line(complex(k * 0.15, d * 0.2), complex(k * 0.15 + uniform(-0.05, 0.05), d * 0.8))


def draw_wardrobe(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_box(0, 0, w, d), fill)
    if flip_coin(0.5):
        tag = choice(["Wardrobe", "WARDROBE", "ROBE", "BIR", "PL.", "PLACARD", "Placard", "W", "CL"])
        pen.with_changes(ink=randint(0, 80)).draw_text(
            complex(w, d) / 2, tag, uniform(0.18, 0.32), choice(FONTS), degrees=pen.get_text_degrees()
        )
    elif flip_coin(0.2) and w > 1.4:
        # Sliding doors.
        pen.draw_polygon(make_box(0, d - 0.05, w * 0.55, d))
        pen.draw_polygon(make_box(w * 0.45, d - 0.1, w, d - 0.05))
    elif flip_coin(0.25):
        count = max(1, round(w / uniform(0.6, 2)))
        for k in range(count):
            pen.draw_line(
                w * k / count, complex(w * (k + 1) / count, d), w * (k + 1) / count, complex(w * k / count, d)
            )
    else:
        pen.draw_line(d / 2 * 1j, complex(w, d / 2))
        for k in range(1, int(w / 0.12)):
            pen.draw_line(complex(k * 0.12, d * 0.15), complex(k * 0.12 + uniform(-0.05, 0.05), d * 0.85))
    pen.label_object(make_box(0, 0, w, d), "wardrobe")


def draw_rug(pen: Pen, w: float, d: float, fill: int | None) -> None:
    outline = make_box(0, 0, w, d) if flip_coin(0.85) else make_arc(complex(w, d) / 2, w / 2, squash=d / w)
    border = pen.with_changes(
        width=choice([1, 2, int(pen.scale * uniform(0.03, 0.1))]), ink=choice([pen.ink, randint(0, 90)])
    )
    border.draw_polygon(outline, choice([fill, randint(120, 250)]))
    if flip_coin(0.5):
        draw_cabinet(pen.with_frame(complex(w, d) * 0.3), w * 0.4, d * 0.35, fill)


def draw_mat(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    """A doormat or a patch of tiles, which the network must distinguish from stairs."""
    pen.fill(make_box(0, 0, w, d), 255, "mask")
    pen.paste_through_mask(
        make_pattern(["tiles", "boards", "planks", "stipple"], [6, 9, 14, 24], pen.ink, choice([255, 220]))
    )
    pen.draw_polygon(make_box(0, 0, w, d))


def draw_ledge(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_box(0, 0, w, d), fill)


def draw_plant(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    center = complex(w, d) / 2
    for tip in make_arc(center, w / 2):
        pen.with_changes(width=randint(1, 5)).draw_line(center, tip + uniform(-0.08, 0.08))


def draw_boiler(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_arc(complex(w, d) / 2, w / 2) if flip_coin(0.6) else make_box(0, 0, w, d), fill)
    pen.draw_text(complex(w, d) / 2, choice(["B", "B", "T", "WT", "HW", "HWC", ""]), uniform(0.17, 0.34), choice(FONTS))


def draw_laundry_machine(pen: Pen, w: float, d: float, fill: int | None) -> None:
    """A washer or a dryer, which the network must distinguish from a shower or a basin."""
    pen.draw_polygon(make_box(0, 0, w, d), fill)
    inner = choice([make_box(0.07, 0.13, w - 0.07, d - 0.05), make_arc(complex(w, d) / 2, w * 0.4)])
    pen.draw_polygon(inner)
    if flip_coin(0.4):
        pen.draw_polygon(make_box(w * 0.2, d * 0.7, w * 0.8, d * 0.92))
    pen.draw_text(
        complex(w, d) / 2, choice(["W", "D", "w/d", "W/D", "WM", "TM", "TT", "LL", "PPK"]), 0.2, choice(FONTS)
    )


def draw_radiator(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen.draw_polygon(make_box(0, 0.03, w, d), fill)
    for k in range(int(w / 0.06)) if flip_coin(0.3) else ():
        pen.draw_line(complex(k * 0.06, 0.03), complex(k * 0.06, d))


def draw_washer(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    draw_appliance(pen, w, d, False)


def draw_fridge(pen: Pen, w: float, d: float, _fill: int | None) -> None:
    draw_appliance(pen, w, d, True)


def draw_car(pen: Pen, w: float, d: float, fill: int | None) -> None:
    pen = pen.with_changes(width=pen.width + choice([0, 0, 1, 2]))
    pen.draw_polygon(make_rounded_box(0, 0, w, d, uniform(0.3, 0.6)), choice([fill, 255, randint(60, 230)]))
    pen.draw_polygon(make_rounded_box(0.15, d * 0.28, w - 0.15, d * 0.88, 0.3), choice([None, None, randint(0, 160)]))
    pen.draw_polygon(make_rounded_box(0.3, d * 0.43, w - 0.3, d * 0.75, 0.12), 255)
    for side in (pen, pen.with_frame(w, -1, -1)):
        side.draw_line(0.4 + 0.1j, complex(0.2, d * 0.3), complex(0.3, d * 0.44))
        for inset in (0.05, 0.11, 0.22)[: randint(0, 3)]:
            side.draw_line(complex(inset + 0.1, d * 0.1), complex(inset, d * 0.4), complex(inset + 0.05, d * 0.92))
        side.draw_polygon(make_box(-0.15, d * 0.33, 0.05, d * 0.36), pen.ink)
        side.draw_polygon(make_arc(0.35 + 0.2j, 0.16, squash=0.5))


def list_symbols(purpose: str, furnished: bool, technical: bool) -> list[SymbolSpec]:
    """What a room may hold, as (symbol, width, depth, stands against a wall)."""
    runs: list[SymbolSpec] = [
        (draw_kitchen, uniform(1.8, 4), choice([0.62, uniform(1.3, 2.8), uniform(1.3, 2.2)]), True),
        choice(
            [(draw_kitchen, uniform(1.2, 3), 0.62, True), (draw_island, uniform(1.1, 2.2), uniform(0.65, 1), False)]
        ),
        (draw_fridge, 0.7, 0.68, True),
    ]
    if flip_coin(0.3):
        runs.insert(0, (draw_galley, uniform(1.8, 3.2), uniform(1.1, 2.5), True))
    if technical and purpose == "kitchen" and flip_coin(0.35):
        runs = [(draw_bare_worktop, uniform(1.8, 4), choice([0.62, uniform(1.3, 2.8)]), True)]
    flight: SymbolSpec = choice(
        [(draw_stairs, uniform(1.4, 3.6), uniform(0.6, 1.1), True)] * 5
        + [(draw_turning_stairs, uniform(1.5, 2.9), uniform(1.4, 2.2), True)] * 5
        + [(draw_spiral_stairs, 1.6, 1.6, True)]
    )
    washing: list[SymbolSpec] = [
        (draw_toilet, uniform(0.34, 0.5), uniform(0.5, 0.75), True),
        (draw_sink, choice([uniform(0.4, 0.7), uniform(0.4, 0.7), uniform(0.8, 1.5)]), uniform(0.3, 0.55), True),
    ]
    if flip_coin(0.2):
        washing = [(draw_vanity_wall, uniform(1.25, 1.8), uniform(0.65, 0.85), True)]
    tubs: list[SymbolSpec] = [
        (draw_bathtub, uniform(1.3, 1.8), uniform(0.62, 0.85), True)
        if flip_coin(0.9)
        else (draw_corner_bathtub, 1.35, 1.35, True),
        (draw_shower, choice([uniform(0.7, 1), uniform(0.7, 1.3), uniform(1, 1.8)]), uniform(0.7, 0.95), True),
    ]
    stored: list[SymbolSpec] = [(draw_shelves, uniform(1.2, 2), 1.2, True), (draw_washer, 0.6, 0.6, True)]
    if flip_coin(0.3):
        stored.insert(0, (draw_utility_run, uniform(0.65, 1.9), uniform(0.5, 0.62), True))
    fixtures: dict[str, list[SymbolSpec]] = {
        "bath": [tub for tub in tubs if flip_coin(0.65)]
        + washing[flip_coin(0.1) :]
        + [(draw_washer, 0.6, 0.6, True)] * flip_coin(0.12),
        "store": stored[: randint(0, 2)],
        "wc": washing[: randint(1, 2)],
        "kitchen": runs[: choice([1, 1, 2, 2, 3])],
        "living": runs[: choice([0, 1, 1, 2, 3])] + [flight] * flip_coin(0.3),
        "stairs": [flight, flight],
        "hall": [flight] * flip_coin(0.4) + [(draw_wardrobe, uniform(0.8, 2), 0.55, True)] * flip_coin(0.1),
        "bed": [(draw_wardrobe, uniform(1, 2.6), 0.6, True)] * flip_coin(0.3),
        "closet": [(choice([draw_boiler, draw_washer]), 0.45, 0.45, True)] * flip_coin(0.15),
        "garage": [(draw_car, uniform(1.6, 1.9), uniform(3.6, 4.6), True)] * choice([0, 1, 1, 2]),
    }
    fixed = fixtures.get(purpose, [])
    if purpose in ("hall", "living") and flip_coin(0.08):
        fixed.append((draw_mat, uniform(0.8, 1.6), uniform(0.6, 1.3), True))
    if purpose in ("living", "bed") and flip_coin(0.25 if purpose == "living" else 0.03):
        fixed.append((draw_surround, uniform(0.9, 2), uniform(0.18, 0.95 if technical else 0.45), True))
    if purpose in ("store", "closet", "kitchen", "bath", "hall") and flip_coin(0.3 if purpose == "store" else 0.08):
        size = uniform(0.35, 0.6)
        fixed.append((draw_boiler, size, size, True))
    if purpose in ("store", "closet", "bath") and flip_coin(0.15):
        size = uniform(0.55, 0.75)
        fixed += [(draw_laundry_machine, size, size, True)] * randint(1, 2)
    if purpose in ("bath", "bed", "living", "hall") and flip_coin(0.12):
        fixed.append((draw_radiator, uniform(0.4, 1.2), uniform(0.08, 0.16), True))
    if purpose in ("bath", "wc") and flip_coin(0.2):
        fixed.append((draw_ledge, uniform(0.5, 1.6), uniform(0.1, 0.4), True))
    if technical and purpose in ("bed", "hall", "store", "living"):
        units = draw_cupboards if purpose == "living" else draw_fitted_wardrobes
        fixed += [(units, uniform(0.55, 2.6), uniform(0.45, 0.62), True) for _ in range(choice([0, 0, 0, 1, 2]))]
    small: list[SymbolSpec] = [
        (draw_cabinet, uniform(0.4, 2.4), uniform(0.3, 0.55), True) for _ in range(randint(1, 3))
    ]
    rug: list[SymbolSpec] = [(draw_rug, uniform(1.3, 2.8), uniform(1, 2.2), False)] * flip_coin(0.4)
    desk: list[SymbolSpec] = [(draw_desk, uniform(1, 1.8), uniform(1, 1.2), True)] * flip_coin(0.4)
    furnishings: dict[str, list[SymbolSpec]] = {
        "bed": [(draw_bed, uniform(0.9, 1.8), 2, True), *rug, *desk, *small],
        "living": [
            (draw_sofa, uniform(1.6, 2.6), 0.9, flip_coin(0.6))
            if flip_coin(0.6)
            else (draw_sectional_sofa, uniform(2, 3.2), uniform(1.4, 2.4), flip_coin(0.7)),
            *rug,
            (draw_table, uniform(1.2, 2.4), uniform(1.4, 1.9), False),
            (draw_sofa, 0.85, 0.85, False),
            (choice([draw_cabinet, draw_round_table, draw_dark_table]), 1, uniform(0.6, 1), False),
            (draw_plant, 0.6, 0.6, True),
            *small,
        ],
        "kitchen": [(draw_table, 1.3, 1.3, False)],
        "balcony": [(draw_table, 1.1, 1.1, False), (draw_plant, 0.6, 0.6, True)],
    }
    loose = furnishings.get(purpose, [])
    return fixed + (
        loose if furnished else small[:1] * (purpose not in ("closet", "shaft", "kitchen") and flip_coin(0.1))
    )
