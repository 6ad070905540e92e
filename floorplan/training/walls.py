"""Walls, solid, hollow or hatched, with their openings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import choice, choices, randint, uniform
from typing import TYPE_CHECKING

from PIL import Image

from layout import OUTSIDE, Wall, flip_coin
from patterns import make_pattern
from pen import Pen, make_box
from textures import make_grain

if TYPE_CHECKING:
    from sheet import Sheet

WallSegment = tuple[Pen, float, float, float, float]


def iter_wall_segments(sheet: Sheet) -> Iterator[WallSegment]:
    """Yields each segment of solid wall as (frame, from, to, near face, far face)."""
    joints = sheet.home.find_joints()

    def compute_overrun(wall: Wall, corner: complex) -> float:
        bends = [(abs((other.along / wall.along).imag), other) for other in joints[corner] if other.kind == "solid"]
        return min(
            (other.thickness / 2 * (1 if bend > 0.95 else bend * 0.6 + 0.2) for bend, other in bends if bend > 0.05),
            default=0.03,
        )

    for wall in sheet.home.walls:
        if wall.kind == "solid":
            stops = [
                -compute_overrun(wall, wall.start),
                *(x for o in sorted(wall.openings) for x in o[:2]),
                wall.length + compute_overrun(wall, wall.end),
            ]
            for low, high in zip(stops[::2], stops[1::2]):
                yield sheet.pen.with_frame(wall.start, wall.along), low, high, -wall.thickness / 2, wall.thickness / 2
            if OUTSIDE in (wall.left, wall.right) and not sheet.plain and flip_coin(0.05):
                yield (
                    sheet.pen.with_frame(wall.start, wall.along),
                    -uniform(0.4, 1.2),
                    0.1,
                    -wall.thickness / 2,
                    wall.thickness / 2,
                )
    for corner, along, length, depth in sheet.home.blocks:
        yield sheet.pen.with_frame(corner, along), 0, length, min(0, depth), max(0, depth)


def draw_walls(sheet: Sheet) -> None:
    pen, min_half_thickness = sheet.pen, 2.6 / sheet.pen.scale
    rails: list[float] = choice([[0], [0], [0.04, -0.04], [0.08, -0.08], [0.06, 0, -0.06]])
    if not sheet.plain and flip_coin(0.15):
        # A parapet with a handrail and a gutter.
        rails = [uniform(-0.15, 0.15) for _ in range(randint(3, 6))]
    has_posts, is_dashed = flip_coin(0.05 if sheet.plain else 0.3), flip_coin(0.15)
    bare = flip_coin(0.5 if sheet.technical else 0.2)
    if sheet.balcony_finish != "none" and flip_coin(0.25):
        rails = []
    elif sheet.technical and flip_coin(0.25):
        # A covered terrace, which only its name and its posts mark.
        rails, has_posts = [], True
    line_width = pen.width + choice([0, 0, 1, 2])
    for wall in sheet.home.walls:
        frame = pen.with_frame(wall.start, wall.along)
        if wall.kind == "railing":
            span_count = int(wall.length / (2.5 if rails else 5)) + 1
            for k in range(span_count + 1) if has_posts else ():
                x = wall.length * k / span_count
                frame.fill(make_box(x - 0.11, -0.11, x + 0.11, 0.11), sheet.ink)
            for y in rails:
                if is_dashed:
                    frame.draw_dashes([y * 1j, wall.length + y * 1j], 0.15)
                    continue
                frame.with_changes(ink=min(pen.ink, 170), width=pen.width + (len(rails) == 1 and not bare)).draw_line(
                    y * 1j, wall.length + y * 1j
                )
            frame.label_structure(make_box(-0.04, -0.05, wall.length + 0.04, 0.05), "railing")
        elif wall.kind == "line":
            stops = [0, *(x for o in sorted(wall.openings) for x in o[:2]), wall.length]
            for low, high in zip(stops[::2], stops[1::2]):
                frame.with_changes(ink=sheet.style.door_ink, width=line_width).draw_line(low, high)
            if not sheet.home.has_plain_closet_fronts:
                half = min_half_thickness * 0.8
                frame.label_structure(make_box(0, -half, wall.length, half), "wall")
    look = (
        "solid"
        if sheet.plain or sheet.has_thin_partitions
        else choices(["solid", "grey", "hollow", "hatched"], [7, 2, 4, 6] if sheet.technical else [3, 4, 3, 1])[0]
    )
    solids, edge = (
        list(iter_wall_segments(sheet)),
        max(1.3 / pen.scale, uniform(0.008, 0.03), sheet.technical * pen.width / pen.scale * uniform(0.7, 1.2)),
    )
    outline = sheet.ink if look != "solid" or flip_coin(0.85) else randint(30, 150)
    for frame, low, high, near, far in solids:
        frame.fill(make_box(low, near, high, far), outline)
    if look != "solid":
        thin_solid, thick_solid = flip_coin(0.4), flip_coin(0.1)
        for frame, low, high, near, far in solids:
            if not (thin_solid if far - near < 0.16 else thick_solid) and min(far - near, high - low) > 2 * edge:
                frame.fill(make_box(low + edge, near + edge, high - edge, far - edge), 255, "mask")
        hatching = make_pattern(
            ["hatch", "hatch", "cross", "dots", "tiles"],
            [4, 5, 8, 12, 16],
            *choice([(sheet.ink, 255)] * 4 + [(sheet.ink, 200), (220, sheet.ink)]),
        )
        fills: dict[str, Image.Image | int] = {"grey": randint(70, 220), "hollow": 255, "hatched": hatching}
        pen.paste_through_mask(make_grain(randint(40, 200)) if look == "grey" and flip_coin(0.25) else fills[look])
        if look != "hollow" and not thin_solid and flip_coin(0.45):
            # Partitions are hollow, and only the structure is filled.
            for frame, low, high, near, far in solids:
                if 2 * edge < far - near < 0.16:
                    frame.fill(make_box(low + edge, near + edge, high - edge, far - edge), 255)
        if look != "grey" and flip_coin(0.55 if sheet.technical else 0.15):
            draw_wall_layers(sheet, solids)
        if flip_coin(0.35 if sheet.technical else 0.05):
            draw_wall_linings(sheet)
    elif flip_coin(0.15):
        for frame, low, high, near, far in solids:
            # A flue or a duct, which is part of the wall.
            if far - near > 0.38 and high - low > 0.5 and flip_coin(0.3):
                start = uniform(low + 0.08, high - 0.4)
                frame.fill(make_box(start, near + 0.08, start + 0.3, far - 0.08), 255)
    for wall in sheet.home.walls:
        closet = "closet" in (sheet.home.purposes[wall.left], sheet.home.purposes[wall.right])
        for low, high, kind, side in wall.openings:
            half, width = wall.thickness / 2, high - low
            is_exterior = bool(
                {sheet.home.purposes[wall.left], sheet.home.purposes[wall.right]} & {"outside", "balcony"}
            )
            if kind == "window":
                side = 1 if sheet.home.purposes[wall.right] in ("outside", "balcony") else -1
            frame = pen.with_frame(wall.start + wall.along * low, wall.along, side)
            if kind == "window":
                sheet.style.draw_window(frame, width, half)
            elif kind == "front":
                sheet.style.draw_closet_front(frame.with_changes(ink=pen.ink), width, half)
            elif kind == "sliding" and is_exterior and flip_coin(0.6):
                sheet.style.draw_sliding_panes(frame, width, half)
            elif kind in ("door", "double") and is_exterior and sheet.style.has_glazed_doors and flip_coin(0.8):
                sheet.style.draw_french_window(frame, width, half, kind)
            elif kind == "garage":
                sheet.style.draw_garage_door(frame, width, half)
            elif kind == "passage" and sheet.genre != "sketch":
                sheet.style.draw_archway(frame, width, half)
            elif kind != "passage" and (sheet.genre != "sketch" or flip_coin(0.4)):
                sheet.style.draw_door(frame, width, half, kind, closet, wall.kind == "line")
            elif sheet.genre == "sketch":
                kind = "passage"
            if kind == "front":
                continue
            name = {"double": "door", "folding": "sliding", "garage": "sliding"}.get(kind, kind)
            # A thinner label is predicted with holes, which join the rooms on both sides.
            half = max(half, min_half_thickness * 1.3)
            frame.label_structure(make_box(0, -half, width, half), name)
    for frame, low, high, near, far in solids:
        frame.label_structure(
            make_box(low, min(near, -min_half_thickness * 0.7), high, max(far, min_half_thickness * 0.7)), "wall"
        )


def draw_wall_linings(sheet: Sheet) -> None:
    """Draws a solid lining on the indoor face of each outer wall."""
    depth, ink = uniform(0.04, 0.08), choice([sheet.ink, 0])
    for wall in sheet.home.walls:
        is_outdoors = [sheet.home.purposes[room] in ("outside", "balcony") for room in (wall.left, wall.right)]
        if wall.kind != "solid" or wall.thickness < 0.17 or is_outdoors[0] == is_outdoors[1]:
            continue
        frame, half = sheet.pen.with_frame(wall.start, wall.along, 1 if is_outdoors[0] else -1), wall.thickness / 2
        stops = [half - depth, *(x for o in sorted(wall.openings) for x in o[:2]), wall.length - half + depth]
        for low, high in zip(stops[::2], stops[1::2]):
            frame.fill(make_box(low, half - depth, high, half), ink)


def draw_wall_layers(sheet: Sheet, solids: Iterable[WallSegment]) -> None:
    """Leaves, cavities and insulation."""
    pitch, slant, split = uniform(0.03, 0.08), choice([0, 0.5]), uniform(-0.3, 0.4)
    for frame, low, high, near, far in solids:
        if near != -far:
            continue
        frame = frame.with_changes(ink=sheet.ink)
        if far - near > 0.2:
            frame.fill(make_box(low + 0.05, near + 0.025, high - 0.05, far * split), 255)
            for y in (far * split, far * 0.7):
                frame.draw_line(complex(low, y), complex(high, y))
            near, far = far * split, far * 0.7
        elif flip_coin(0.5):
            continue
        for k in range(int((high - low) / pitch)):
            frame.with_changes(width=max(1, frame.width - 1)).draw_line(
                complex(low + k * pitch, near), complex(low + (k + slant * (-1) ** k) * pitch, far)
            )
