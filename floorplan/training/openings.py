"""The many ways that plans draw doors and windows. The frame's x runs along the opening and y crosses the wall."""

import cmath
import itertools
import math
from random import choice, choices, randint, uniform

from layout import flip_coin
from pen import Pen, make_arc, make_box


class OpeningStyle:
    def __init__(self, ink: int, width: int, faint: int, is_technical: bool) -> None:
        self.door_ink, self.window_ink = (choice([ink, ink, randint(ink, faint), faint]) for _ in range(2))
        self.width = width
        self.sweep = choices(["arc", "dashed", "chord", "none"], [14, 2, 1.5, 4])[0]
        self.angle = choice([90, 90, 90, 90, uniform(70, 90), uniform(25, 60), uniform(15, 45)])
        self.closet_angle = choice([90, 45, uniform(20, 50), uniform(20, 50)])
        self.closet_sweep = choice([self.sweep, "none", "arc"])
        self.leaf = choices(["line", "bold", "hollow"], [5, 3, 2])[0]
        self.leaf_thickness = choice([uniform(0.025, 0.055), uniform(0.04, 0.085)])
        self.leaf_ink = choice([self.door_ink, ink])
        self.has_jambs = flip_coin(0.3 if is_technical else 0.08)
        self.bare_angle = choice([90, uniform(15, 90), 45])
        self.threshold = choices([[], [1], [-1], [1, -1], [0]], [10, 2, 1, 2, 1])[0]
        self.panes: list[float] = choice(
            [
                [1, -1],
                [1, 0, -1],
                [1, 0, -1],
                [1, 0.25, -0.25, -1],
                [0],
                [0.3, -0.3],
                [1, 0.4, -1],
                [1, 0.4],
                [1],
                [1, 0.7],
                [1, -1],
                [1, 0.6, 0.2, -1],
                [1, -0.6, -1],
                [1.3, 1, -1],
                [1, -0.4, -0.7, -1],
                [1, 0.5, 0, -0.5, -1],
            ]
        )
        self.glass = choice([255, 255, 255, 255, randint(150, 240), None])
        self.sill, self.mullions, self.frames, self.bold_pane = (
            flip_coin(0.15),
            flip_coin(0.2),
            flip_coin(0.25),
            flip_coin(0.15),
        )
        self.reveal = flip_coin(0.1)
        self.has_casements = flip_coin(0.4 if is_technical else 0.05)
        self.has_shutters, self.has_radiators = flip_coin(0.25 * is_technical), flip_coin(0.07)
        self.has_glazed_doors = flip_coin(0.55 if is_technical else 0.25)
        self.has_center_ticks, self.has_center_posts = flip_coin(0.2), flip_coin(0.15)
        self.has_chord_sashes = flip_coin(0.4)
        self.has_guard_rails = flip_coin(0.04)
        self.has_sliding_sashes = flip_coin(0.3 if is_technical else 0.1)
        # How far a window that is drawn as a box projects beyond the wall's faces, or None.
        self.box_margin = choice([0, 0, uniform(0.01, 0.07)]) if flip_coin(0.2) else None
        self.archway = choices(["none", "dashed", "lines", "fill"], [6, 2, 1.5, 1.5])[0]
        self.swing_fill = choice([None] * 5 + [255, randint(200, 245)])

    def draw_leaf(self, pen: Pen, width: float, angle: float, sweep: str) -> None:
        """The hinge is at the origin."""
        turn = math.radians(angle)
        tip, curve = cmath.rect(width, turn), make_arc(0j, width, 0, turn)
        if self.swing_fill and sweep == "arc":
            pen.fill([0j, *curve], self.swing_fill)
        if sweep == "arc":
            pen.draw_line(*curve)
        elif sweep == "dashed":
            pen.draw_dashes(curve[::2])
        elif sweep == "chord":
            pen.draw_line(tip, width)
        leaf = pen.with_frame(0j, tip / width, -1)
        if self.leaf == "line":
            leaf.with_changes(ink=self.leaf_ink).draw_line(0j, width)
        elif self.leaf == "bold":
            leaf.fill(make_box(0, 0, width, self.leaf_thickness), self.leaf_ink)
        else:
            leaf.with_changes(ink=self.leaf_ink).draw_polygon(make_box(0, 0, width, self.leaf_thickness * 1.2), 255)
        pen.label_object([0j, *make_arc(0j, max(0.2, width * 0.45), 0, math.pi / 2)], "hinge")

    def draw_door(self, pen: Pen, width: float, half: float, kind: str, closet: bool, light: bool) -> None:
        pen = pen.with_changes(ink=self.door_ink, width=self.width)
        if flip_coin(0.5):
            pen = pen.with_frame(width, -1, -1)
        for place in (
            [0] if light and flip_coin(0.75) else self.threshold if flip_coin(0.85) else choice([[], [1], [1, -1]])
        ):
            pen.draw_line(place * half * 1j, width + place * half * 1j)
        angle, sweep = (self.closet_angle, self.closet_sweep) if closet else (self.angle, self.sweep)
        if sweep == "none":
            angle = min(angle, self.bare_angle)
        for x in (0, width - 0.05) if self.has_jambs and not light else ():
            pen.draw_polygon(make_box(x, -half - 0.015, x + 0.05, half + 0.015), choice([255, pen.ink]))
        face = half * choice([1, 1, 1, 0]) * 1j
        ends = pen.with_frame(face), pen.with_frame(width + face, -1, -1)
        if kind == "door":
            self.draw_leaf(ends[0], width * uniform(0.92, 1), angle if flip_coin(0.9) else uniform(30, 90), sweep)
        elif kind == "double":
            for end in ends:
                self.draw_leaf(end, width / 2, angle, sweep)
        elif kind == "folding":
            count = choice([1, 1, 1, 2]) if width > 1.3 else 1
            reach, height = width * uniform(0.12, 0.48) / count, uniform(0.15, 0.35)
            for end, k in itertools.product(ends, range(count)):
                bold = end.with_changes(width=end.width + (self.leaf != "line"))
                bold.draw_line(k * reach, complex((k + 0.5) * reach, height), (k + 1) * reach)
        elif kind == "sliding":
            gap, panels = uniform(0.03, 0.05), 2 if width < 2 else randint(2, 4)
            fill = choice([255, 255, pen.ink])
            if self.has_center_ticks:
                pen.draw_line(complex(width / 2, -half - 0.12), complex(width / 2, half + 0.12))
            if width < 1.3 and not closet and flip_coin(0.3):
                # A closed pocket door.
                pen.draw_polygon(make_box(0, -min(half, 0.03), width, min(half, 0.03)), 255)
                return
            if width < 1.3 and flip_coin(0.4):
                start = width * uniform(0.3, 0.8)
                pen.draw_polygon(
                    make_box(start, half * choice([0, 1.5]), start + width, gap + half * choice([0, 1.5])), fill
                )
                return
            for k in range(panels):
                pen.draw_polygon(
                    make_box(
                        max(0, width * k / panels - 0.06),
                        0,
                        min(width, width * (k + 1) / panels + 0.06),
                        gap * (-1) ** k,
                    ),
                    fill,
                )
            if flip_coin(0.4):
                y = choice([1j, -1j]) * (half + 0.15)
                pen.draw_line(width * 0.3 + y, width * 0.7 + y)
                pen.fill([width * 0.7 + y + 0.05j, width * 0.7 + y - 0.05j, width * 0.7 + y + 0.12], pen.ink)

    def draw_french_window(self, pen: Pen, width: float, half: float, kind: str) -> None:
        """A window's panes, with leaves that open fully towards +y."""
        lines = pen.with_changes(ink=self.window_ink, width=self.width)
        lines.draw_polygon(make_box(0, -half - choice([0, 0, 0.06]), width, half), 255)
        for offset in self.panes:
            lines.draw_line(-offset * half * 1j, width - offset * half * 1j)
        pen, count = pen.with_changes(ink=self.door_ink, width=self.width), 1 + (kind == "double")
        face, margin = half * choice([1, 1, 0.3]) * 1j, choice([0, 0.04])
        for end in (pen.with_frame(margin + face), pen.with_frame(width - margin + face, -1, -1))[:count]:
            self.draw_leaf(end, (width - 2 * margin) / count, 90, "arc")

    def draw_closet_front(self, pen: Pen, width: float, half: float) -> None:
        """A closet's doors as one or two lines. The closet is towards -y."""
        pen.draw_line(half * 1j, width + half * 1j)
        if len(self.threshold) == 2:
            pen.draw_line((half - 0.05) * 1j, width + (half - 0.05) * 1j)

    def draw_sliding_panes(self, pen: Pen, width: float, half: float) -> None:
        """Two overlapping panes between the lines of a sill."""
        pen, offset = pen.with_changes(ink=self.window_ink, width=self.width), half * uniform(-0.6, 0.4)
        pen.draw_polygon(make_box(0, -half, width, half), 255)
        pen.draw_polygon(make_box(0, offset - 0.04, width / 2 + 0.04, offset))
        pen.draw_polygon(make_box(width / 2 - 0.04, offset, width, offset + 0.04))

    def draw_archway(self, pen: Pen, width: float, half: float) -> None:
        pen = pen.with_changes(ink=randint(120, 215), width=self.width)
        if self.archway == "fill":
            pen.fill(make_box(0, -half, width, half), randint(190, 240))
        for y in (half * 1j, -half * 1j) if self.archway in ("dashed", "lines") else ():
            pen.draw_dashes([y, width + y]) if self.archway == "dashed" else pen.draw_line(y, width + y)

    def draw_garage_door(self, pen: Pen, width: float, half: float) -> None:
        """The garage is towards +y."""
        pen = pen.with_changes(ink=self.door_ink, width=self.width)
        offsets: list[list[float]] = [[0], [1, -1], [1, 0.6], [1, 0.6, -1]]
        for y in choice(offsets):
            pen.draw_line(y * half * 1j, width + y * half * 1j)
        if flip_coin(0.3):
            pen.draw_line(complex(width / 2, -half - 0.2), complex(width / 2, half))
        if flip_coin(0.4):
            pen.draw_dashes(choice([[0j, 2j, width + 2j, width], [0j, width / 2 + 1j, width]]))

    def draw_casements(self, pen: Pen, width: float, half: float) -> None:
        """Sashes that swing inwards. They have no hinge label. The panes distinguish them from a door's leaves."""
        count = 1 + (width > uniform(0.62, 1.3))
        angle = math.radians(choice([90, 45, 30, 20] if width / count < 0.48 else [35, 30, 20, 15]))
        for end in (pen.with_frame(-half * 1j, 1, -1), pen.with_frame(width - half * 1j, -1))[:count]:
            end.draw_line(0j, *make_arc(0j, width / count, angle, 0)[:: 16 if self.has_chord_sashes else 1])

    def draw_window(self, pen: Pen, width: float, half: float) -> None:
        """Outdoors is towards +y."""
        pen = pen.with_changes(ink=self.window_ink, width=self.width)
        if self.has_shutters and width < 1.5:
            for x in (-width / 2, width):
                pen.draw_polygon(make_box(x, half + 0.02, x + width / 2, half + 0.05))
        if self.has_guard_rails and width > 1:
            pen.with_changes(width=pen.width + 1).draw_polygon(make_box(-0.2, half, width + 0.2, half + 0.12))
        if self.has_radiators:
            pen.draw_polygon(make_box(0.1, -half - 0.05, width - 0.1, -half - 0.16))
        if self.has_sliding_sashes and 0.7 < width < 1.5 and flip_coin(0.6):
            return self.draw_sliding_panes(pen, width, half)
        if self.has_casements and width < 1.5:
            self.draw_casements(pen, width, half)
        if self.box_margin is not None:
            half += self.box_margin
            pen.with_changes(width=pen.width + self.bold_pane).draw_polygon(make_box(0, -half, width, half), self.glass)
            if not self.has_casements and not self.frames:
                return None
        if self.glass is not None:
            pen.fill(make_box(0, -half, width, half), self.glass)
        for place in self.panes:
            bold = self.bold_pane and abs(place) < 1
            pen.with_changes(width=pen.width + 2 * bold).draw_line(place * half * 1j, width + place * half * 1j)
        if self.reveal:
            pen.draw_line(-0.12 - half * 1j, 0j)
            pen.draw_line(width + 0.12 - half * 1j, width)
        if self.sill:
            pen.draw_polygon(make_box(-0.06, half, width + 0.06, half + 0.07))
        if self.frames:
            for x in (0, width - 0.06):
                pen.draw_polygon(make_box(x, -half * 0.4, x + 0.06, half * 0.4))
        if self.has_center_posts and width > 0.9:
            pen.draw_polygon(make_box(width / 2 - 0.03, -half * 0.3, width / 2 + 0.03, half * 0.6), 255)
        if self.mullions or (width > 2.5 and flip_coin(0.6)):
            count = max(1, round(width / uniform(0.6, 1.3)))
            pen = pen.with_changes(width=choice([pen.width, pen.width, int(pen.scale * uniform(0.03, 0.08))]))
            for k in range(1, count):
                pen.draw_line(complex(width * k / count, -half * 0.7), complex(width * k / count, half * 0.7))
