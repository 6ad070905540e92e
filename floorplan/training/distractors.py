"""Drawings that are not floor plans: room views, elevations, site plans and tables. Every pixel of them is outside."""

import cmath
from random import choice, randint, uniform

from layout import flip_coin
from pen import FONTS, Pen, make_arc, make_box


def draw_table_grid(pen: Pen, w: float, d: float) -> None:
    """A title block or a schedule."""
    pen.with_changes(width=randint(1, 8)).draw_polygon(make_box(0, 0, w, d), 255)
    rows, columns, face = (
        randint(2, 6),
        sorted([0, *(uniform(0.2, 0.8) * w for _ in range(randint(0, 2)))]),
        choice(FONTS),
    )
    for x in columns:
        pen.draw_line(x, complex(x, d))
    for row in range(rows):
        pen.draw_line(d * row / rows * 1j, complex(w, d * row / rows))
        for x in columns:
            pen.draw_text(
                complex(x + 0.6, d * (row + 0.5) / rows), choice(["AREA", "12.40", "Scale 1:100", "Rev A"]), 0.22, face
            )


def draw_room_view(pen: Pen, w: float, d: float) -> None:
    """A room in one-point perspective."""
    vanishing, depth, is_shaded = (
        complex(w * uniform(0.3, 0.7), d * uniform(0.3, 0.55)),
        uniform(0.4, 0.75),
        flip_coin(0.7),
    )

    def project_point(point: complex, distance: float) -> complex:
        return vanishing + (point - vanishing) * (1 - distance * (1 - depth))

    def draw_face(points: list[complex]) -> None:
        pen.draw_polygon(points, randint(110, 255) if is_shaded else 255)

    def draw_sides(box: list[complex], near: float, far: float) -> None:
        for a, b in zip(box, [*box[1:], box[0]]):
            draw_face([project_point(a, near), project_point(b, near), project_point(b, far), project_point(a, far)])

    draw_sides(make_box(0, 0, w, d), 0, 1)
    for _ in range(randint(1, 3)):
        x, y = uniform(0.1, 0.6) * w, uniform(0.1, 0.3) * d
        for pane in range(randint(1, 3)):
            draw_face([project_point(p + pane * w * 0.12, 1) for p in make_box(x, y, x + w * 0.12, y + d * 0.35)])
    for near in sorted((uniform(0.1, 0.9) for _ in range(randint(2, 7))), reverse=True):
        x = uniform(0, 0.8) * w
        box = make_box(x, d * uniform(0.2, 0.85), min(w, x + w * uniform(0.08, 0.45)), d)
        draw_sides(box, near, min(1, near + uniform(0.1, 0.6)))
        draw_face([project_point(p, near) for p in box])


def draw_elevation(pen: Pen, w: float, d: float) -> None:
    eave = d * uniform(0.2, 0.45)
    pen.draw_polygon(make_box(0, eave, w, d), choice([255, randint(170, 250)]))
    pen.draw_polygon(
        [complex(-0.4, eave), w * uniform(0, 0.5), w * uniform(0.5, 1), complex(w + 0.4, eave)], randint(90, 255)
    )
    pen.with_changes(width=randint(2, 10)).draw_line(complex(-1, d), complex(w + 1, d))
    for row in range(max(1, int((d - eave) / 2.6))):
        for column in range(int(w / 2.2)):
            window, height = pen.with_frame(complex(0.6 + column * 2.2, eave + 0.5 + row * 2.6)), choice([1.2, 1.2, 2])
            window.draw_polygon(make_box(0, 0, 1.2, height), choice([255, 200]))
            window.draw_polygon(make_box(0.07, 0.07, 0.6, height - 0.07))


def draw_section(pen: Pen, w: float, d: float) -> None:
    """A vertical cut through a house, whose slabs and walls are as thick as a plan's walls."""
    eave, thickness, fill = d * uniform(0.2, 0.4), uniform(0.12, 0.3), choice([pen.ink, 255, 170])
    ridge, level_count = w * uniform(0.3, 0.7), max(1, round((d - eave) / 2.8))
    height, pen = (d - eave) / level_count, pen.with_changes(width=randint(1, 2))
    for end in (complex(-0.5, eave + 0.2), complex(w + 0.5, eave + 0.2)):
        pen.draw_polygon([ridge, end, end + thickness * 1j, complex(ridge, thickness)], fill)
    pen.draw_polygon(make_box(-1.2, d, w + 1.2, d + uniform(0.05, 0.5)), fill)
    for level in range(level_count):
        storey = pen.with_frame((eave + level * height) * 1j)
        storey.draw_polygon(make_box(0, 0, w, thickness), fill)
        for x in (0, w - thickness, *(uniform(0.2, 0.8) * w for _ in range(randint(0, 2)))):
            storey.draw_polygon(make_box(x, 0, x + thickness, height), fill)
            if flip_coin(0.5):
                storey.draw_polygon(make_box(x, height * 0.25, x + thickness, height * 0.65), 255)
        for x in (uniform(0.3, w - 1.3) for _ in range(randint(0, 3))):
            storey.draw_polygon(make_box(x, height * 0.25, x + 0.85, height * choice([1, 1, 0.65])))
        if flip_coin(0.5):
            steps = [complex((k + 1) // 2 * 0.22, -(k // 2) * height / 14) for k in range(29)]
            storey.with_frame(complex(uniform(0, w / 2), height)).draw_line(*steps)


def draw_site_plan(pen: Pen, w: float, d: float) -> None:
    """A plot with the footprints of its buildings, a drive and trees."""
    plot = [p + cmath.rect(uniform(0, 0.4), uniform(0, 7)) * flip_coin(0.5) for p in make_box(0, 0, w, d)]
    pen.with_changes(width=randint(1, 9)).draw_polygon(plot, choice([255, randint(170, 240)]))
    pen.draw_polygon(make_box(w * 0.05, d * 0.5, w * 0.25, d), randint(190, 255))
    for _ in range(randint(1, 3)):
        x, y = uniform(0.1, 0.5) * w, uniform(0.05, 0.6) * d
        footprint = make_box(x, y, x + w * uniform(0.2, 0.45), y + d * uniform(0.1, 0.35))
        pen.with_changes(width=randint(1, 5)).draw_polygon(footprint, choice([255, randint(60, 230)]))
        pen.draw_text((footprint[0] + footprint[2]) / 2, choice(["RESIDENCE", "SHED", "POOL", ""]), 0.25, choice(FONTS))
    for _ in range(randint(0, 8)):
        pen.draw_polygon(make_arc(complex(uniform(0, w), uniform(0, d)), uniform(0.2, 0.6)), randint(100, 255))


DISTRACTORS = [draw_room_view, draw_room_view, draw_elevation, draw_section, draw_site_plan, draw_table_grid]
