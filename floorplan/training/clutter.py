"""Marks that cross a plan and are not part of it: dimension chains, roof lines, leaders and watermarks."""

from __future__ import annotations

import cmath
import itertools
from random import choice, randint, random, sample, uniform
from typing import TYPE_CHECKING

import numpy as np

from layout import flip_coin
from pen import FONTS, Pen, make_arc, make_box

if TYPE_CHECKING:
    from sheet import Sheet

SERVICE_SYMBOLS = ["circle", "cross", "flue", "note", "note", "glyphs", "tag", "paragraph"]
PARAGRAPH_LINES = ["BF: 14.20 m2", "FF: 3.10 m2", "B: Parkett", "W: Abrieb", "Sup. 9,70 m2", "P.D. 2,60", "Carrelage"]


def draw_dimension_chain(pen: Pen, stops: list[float], tick: str, face: str | None, upright: bool) -> None:
    pen.draw_line(stops[0] - 0.1, stops[-1] + 0.1)
    reach, height = uniform(0.1, 0.5), choice([0.2, 0.25, 0.32])
    for x in stops:
        pen.draw_line(complex(x, -0.12), complex(x, reach))
        if tick == "dot":
            pen.fill(make_arc(x, 0.045), pen.ink)
        elif tick == "slash":
            pen.with_changes(width=pen.width + 1).draw_line(x - 0.08 - 0.08j, x + 0.08 + 0.08j)
        else:
            pen.fill([x - 0.16 + 0.04j, x + 0.16 - 0.04j, x + 0.16 + 0.04j, x - 0.16 - 0.04j], pen.ink)
    for low, high in itertools.pairwise(stops):
        pen.draw_text(
            complex((low + high) / 2, -height * 0.7),
            choice(["3.45", "120", "2 750", "90", "12'-6\"", "4.80"]),
            height,
            face,
            upright,
        )


def draw_dimensions(sheet: Sheet) -> None:
    home, tick = sheet.home, choice(["dot", "slash", "slash", "arrow"])
    pen = sheet.pen.with_changes(ink=choice([sheet.ink, sheet.pen.ink]), width=choice([1, 2, sheet.pen.width]))
    for along, lines, depth in ((1, home.xs, home.size.imag), (1j, home.ys, home.size.real)):
        offsets = [-uniform(0.7, 1.2) - 0.55 * k for k in range(randint(0, 3))]
        offsets += [depth + uniform(0.7, 1.2) + 0.55 * k for k in range(randint(0, 2))]
        offsets += [uniform(0, depth) for _ in range(choice([0, 0, 1, 3, 5]))]
        for offset in offsets:
            stops = sorted({lines[0], lines[-1], *sample(list(lines[::3]), randint(0, 4))})
            frame = pen.with_frame(offset * (1j if along == 1 else 1), along, 1 if along == 1 else -1)
            draw_dimension_chain(frame, stops, tick, sheet.face, along != 1)


def draw_clearances(sheet: Sheet) -> None:
    """Short dimension lines and dashed boundaries inside rooms, which together resemble an island."""
    size, pen = sheet.home.size, sheet.pen.with_changes(width=choice([1, sheet.pen.width]))
    for _ in range(randint(2, 8)):
        frame = pen.with_frame(complex(random() * size.real, random() * size.imag), choice([1, 1j]))
        length = uniform(1.2, 3.5)
        draw_dimension_chain(frame, [0, length], choice(["arrow", "slash"]), sheet.face, abs(frame.x.imag) > 0.5)
        if flip_coin(0.5):
            y = uniform(0.5, 1.2) * 1j
            frame.draw_dashes([y - 0.3, y + length + 0.3], uniform(0.05, 0.15))


def draw_roof_lines(sheet: Sheet) -> None:
    """Eaves that follow the footprint, and ridges, hips and valleys drawn over the rooms."""
    home, margin = sheet.home, randint(2, 3)
    pen = sheet.pen.with_changes(width=choice([1, 1, 2, 3]), ink=randint(min(sheet.ink, 170), 170))
    rooms = np.pad(home.grid > 0, margin + 1)
    # The roof also spans some porches and recesses.
    for _ in range(choice([0, 1, 2]) if rooms.any() else 0):
        rows, columns = np.nonzero(rooms)
        first, second = (randint(0, len(rows) - 1) for _ in range(2))
        rooms[slice(*sorted(rows[[first, second]])), slice(*sorted(columns[[first, second]]))] = True
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(rooms, margin), (2 * margin + 1,) * 2)
    roof = np.asarray(windows.any((2, 3)))
    xs, ys = (np.pad(lines, margin + 1, "reflect", reflect_type="odd") for lines in (home.xs, home.ys))
    has_hips, is_dashed = flip_coin(0.7), flip_coin(0.25)
    for row, column in itertools.product(range(1, roof.shape[0]), range(1, roof.shape[1])):
        corner, block = complex(xs[column], ys[row]), roof[row - 1 : row + 1, column - 1 : column + 1]
        for is_edge, end in (
            (block[0, 1] != block[1, 1], complex(xs[column + 1], ys[row])),
            (block[1, 0] != block[1, 1], complex(xs[column], ys[row + 1])),
        ):
            if is_edge:
                pen.draw_line(corner, (corner + end) / 2 if is_dashed else end)
        if has_hips and block.sum() % 2 and flip_coin(0.5):
            inwards = complex(
                int(block[:, 1].sum()) - int(block[:, 0].sum()), int(block[1].sum()) - int(block[0].sum())
            )
            apex = corner + inwards * uniform(0.15, 0.45) * min(home.size.real, home.size.imag)
            pen.draw_line(corner, apex, apex + choice([0, inwards.real, inwards.imag * 1j]) * uniform(1, 6))
    for _ in range(choice([0, 1, 1, 2])):
        at = uniform(0.25, 0.75)
        pen.draw_line(
            *choice(
                [
                    [complex(xs[1], home.size.imag * at), complex(xs[-2], home.size.imag * at)],
                    [complex(home.size.real * at, ys[1]), complex(home.size.real * at, ys[-2])],
                ]
            )
        )


def draw_service_symbols(sheet: Sheet) -> None:
    """Lights, sockets, flues, level marks and small notes."""
    size = sheet.home.size
    for _ in range(randint(4, 40)):
        pen = sheet.pen.with_frame(complex(random() * size.real, random() * size.imag), choice([1, 1j]))
        radius, kind = uniform(0.06, 0.22), choice(SERVICE_SYMBOLS)
        if kind == "tag":
            pen.draw_polygon(make_box(-0.22, -0.11, 0.22, 0.11), choice([None, 255]))
            pen.draw_text(0j, choice(["±0", "+3", "MC", "-30", "TV", "W2"]), 0.17, sheet.face)
        elif kind == "paragraph" and flip_coin(0.3):
            lines = "\n".join(sample(PARAGRAPH_LINES, randint(2, 4)))
            pen.with_changes(ink=sheet.text_ink).draw_text(0j, lines, uniform(0.11, 0.2), sheet.face, flip_coin(0.5))
        elif kind == "note":
            note = choice(
                ["ht. 1.80", "+108.38", "VR", "BH=700", "90x215", "S.P.", "F1", "RWP", "ligne 1.80m", "12x14"]
            )
            pen.with_changes(ink=sheet.text_ink).draw_text(0j, note, uniform(0.12, 0.26), choice(FONTS), flip_coin(0.4))
        elif kind == "glyphs":
            draw_glyphs(pen.with_changes(ink=sheet.text_ink), randint(2, 7), uniform(0.13, 0.25))
        else:
            box = make_box(-radius, -radius, radius, radius)
            pen.draw_polygon(box if kind == "flue" else make_arc(0j, radius))
            for k in (0, 1) if kind != "circle" else ():
                pen.draw_line(box[k], box[k + 2])


def draw_glyphs(pen: Pen, count: int, height: float) -> None:
    """Draws `count` squares of random strokes, which resemble Chinese, Japanese or Korean text."""
    pen = pen.with_changes(width=max(1, round(height * pen.scale * uniform(0.05, 0.1))))
    for index in range(count):
        glyph = pen.with_frame((index - count / 2) * height * 1.1 - height * 0.5j)
        for _ in range(randint(3, 9)):
            at, low, high = random(), uniform(0, 0.4), uniform(0.6, 1)
            stroke = choice(
                [(complex(low, at), complex(high, at)), (complex(at, low), complex(at, high))] * 2
                + [(complex(at, low), complex(random(), high))]
            )
            glyph.draw_line(*(point * height for point in stroke))


def draw_stray_lines(sheet: Sheet) -> None:
    """Section lines, grid lines, property lines and leaders."""
    size = sheet.home.size
    for _ in range(randint(1, 5)):
        along = choice([1, 1j, cmath.rect(1, uniform(0, 7))])
        pen = sheet.pen.with_frame(complex(uniform(-1, size.real + 1), uniform(-1, size.imag + 1)), along)
        pen, reach = pen.with_changes(width=randint(1, 2)), uniform(0.7, 2 if sheet.plain else 10)
        if sheet.plain and flip_coin(0.5):
            pen.draw_line(*make_arc(0j, reach, 0, uniform(0.6, 1.5)))
        elif flip_coin(0.2):
            pen.draw_dashes([-reach, reach], 0.5)
            pen.draw_dashes([-reach, reach], 0.07)
        elif flip_coin(0.5):
            pen.draw_line(-reach, reach)
        else:
            pen.draw_dashes([-reach, reach], uniform(0.06, 0.3))


def draw_ceiling_marks(sheet: Sheet) -> None:
    """Skylights, hatches and ceiling heights."""
    size = sheet.home.size
    for _ in range(randint(1, 4)):
        pen = sheet.pen.with_frame(complex(random() * size.real, random() * size.imag))
        box, dash = make_box(0, 0, uniform(0.5, 1.2), uniform(0.5, 1.2)), uniform(0.04, 0.12)
        if flip_coin(0.25):
            length = uniform(1, 4)
            pen.draw_dashes([0j, length, length + choice([0, 2j])], dash)
            continue
        if flip_coin(0.3):
            pen.draw_polygon(make_arc(0j, 0.35, squash=0.5))
            pen.draw_text(0j, "CH 2.4", 0.17, sheet.face)
            continue
        pen.draw_dashes([*box, box[0]], dash)
        if flip_coin(0.6):
            pen.draw_dashes([box[0], box[2], box[1], box[3]], dash)


def draw_watermark(sheet: Sheet) -> None:
    pen, size = sheet.pen.with_changes(ink=randint(195, 245)), sheet.home.size
    if flip_coin(0.5):
        pen.draw_text(
            size / 2, choice(["Homes & Co", "SAMPLE", "R&S", "estates"]), uniform(1, 3), choice(FONTS), flip_coin(0.3)
        )
        return
    for _ in range(randint(3, 25)):
        stroke = pen.with_frame(
            size / 2 + cmath.rect(uniform(0, 3.5), uniform(0, 7)), choice([1, 1j, cmath.rect(1, uniform(0, 7))])
        )
        points = make_arc(0j, uniform(0.3, 2), 0, uniform(1, 4)) if flip_coin(0.6) else [0j, complex(uniform(1, 4))]
        stroke.with_changes(width=int(pen.scale * uniform(0.08, 0.5))).draw_line(*points)
