"""Generates a random home: rooms on an uneven grid, the walls between them, and their openings. Lengths are metres."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import choice, choices, randint, random, sample, uniform
from typing import cast

import numpy as np

OUTSIDE = 0

Cell = tuple[int, int, int, int]  # (x0, y0, x1, y1) on the grid


def flip_coin(probability: float) -> bool:
    return random() < probability


@dataclass
class Wall:
    """Points are complex numbers. `right` is the room towards `along * 1j`."""

    start: complex
    end: complex
    left: int
    right: int
    kind: str = "solid"  # or "line" (a cupboard's side) or "railing"
    thickness: float = 0.1
    openings: list[tuple[float, float, str, int]] = field(default_factory=list)  # (from, to, kind, side)

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def along(self) -> complex:
        return (self.end - self.start) / self.length

    def add_opening(self, width: float, kind: str, side: int, margin: float = 0.1, at: float | None = None) -> bool:
        room = self.length - width - 2 * margin
        if room < 0:
            return False
        low = margin + room * (random() if at is None else at)
        if any(low < other[1] + 0.12 and other[0] - 0.12 < low + width for other in self.openings):
            return False
        self.openings.append((low, low + width, kind, side))
        return True


class Layout:
    def __init__(self, width: float, depth: float) -> None:
        columns, rows = max(12, int(width / 0.3)), max(12, int(depth / 0.3))
        self.xs, self.ys = (np.cumsum([0] + [uniform(0.25, 0.35) for _ in range(n)]) for n in (columns, rows))
        self.grid = np.zeros((rows, columns), int)
        self.purposes = ["outside"]
        self.cells: list[tuple[Cell, int]] = []
        self.patches: list[tuple[list[complex], int]] = []
        self.blocks: list[tuple[complex, complex, float, float]] = []
        self.walls: list[Wall] = []
        self.max_room_cells = choice([250, 330, 330, 650])
        self.has_plain_closet_fronts = flip_coin(0.25)
        self.size = complex(self.xs[-1], self.ys[-1])
        self.outer, self.inner = (
            choice([uniform(0.1, 0.2), uniform(0.18, 0.32), uniform(0.25, 0.5)]),
            uniform(0.05, 0.15),
        )
        if flip_coin(0.12):
            self.inner = min(self.outer, uniform(0.12, 0.24))
        elif flip_coin(0.06):
            self.outer = self.inner = uniform(0.05, 0.1)
        balcony_rows = min(rows - 12, choice([2, 4, 4, 5, 6, 9, 12])) if flip_coin(0.5) else 0
        self.split_cell(0, 0, columns, rows - balcony_rows)
        self.modify_rooms(columns, rows - balcony_rows)
        if balcony_rows > 1:
            balcony_columns = min(columns, choice([randint(5, 16), randint(5, columns), columns]))
            first = choice([0, columns - balcony_columns, randint(0, columns - balcony_columns)])
            if self.grid[rows - balcony_rows - 1, first : first + balcony_columns].all():
                self.assign_cell((first, rows - balcony_rows, first + balcony_columns, rows), "balcony")
        self.trace_walls()
        self.slant_corners()
        self.add_bays()
        self.add_doors()
        self.add_windows()
        self.add_piers()

    def get_grid_point(self, column: int, row: int) -> complex:
        return complex(self.xs[column], self.ys[row])

    def assign_cell(self, cell: Cell, purpose: str | None = None, room: int | None = None) -> None:
        if room is None:
            self.purposes.append(cast(str, purpose))
            room = len(self.purposes) - 1
        self.grid[cell[1] : cell[3], cell[0] : cell[2]] = room
        self.cells.append((cell, room))

    def split_cell(self, x0: int, y0: int, x1: int, y1: int) -> None:
        wide, deep = x1 - x0, y1 - y0
        long, short = max(wide, deep), min(wide, deep)
        if long < 10 or (long < 32 and long * short < uniform(40, self.max_room_cells)):
            area = long * short * 0.09
            purposes = (
                ["bed", "bed", "living", "kitchen"]
                if area > 8
                else ["bath", "bath", "bath", "kitchen", "hall", "stairs", "store"]
            )
            is_garage = long > 15 and short > 8 and flip_coin(0.2)
            return self.assign_cell((x0, y0, x1, y1), "garage" if is_garage else choice(purposes))
        cut = randint(5, long - 5)
        hall = randint(3, 5) if long - cut > 11 and flip_coin(0.35) else 0
        if wide > deep:
            parts = (x0, y0, x0 + cut, y1), (x0 + cut, y0, x0 + cut + hall, y1), (x0 + cut + hall, y0, x1, y1)
        else:
            parts = (x0, y0, x1, y0 + cut), (x0, y0 + cut, x1, y0 + cut + hall), (x0, y0 + cut + hall, x1, y1)
        if hall:
            self.assign_cell(parts[1], "hall")
        self.split_cell(*parts[0])
        return self.split_cell(*parts[2])

    def modify_rooms(self, columns: int, rows: int) -> None:
        """Takes rooms off the edge, joins neighbours, and builds cupboards and small rooms into corners."""
        merge_probability = choice([0.25, 0.25, 0.5])
        cells, self.cells = self.cells, []
        for cell, room in cells:
            x0, y0, x1, y1 = cell
            on_edge = x0 == 0 or y0 == 0 or x1 == columns or y1 == rows
            if on_edge and len(cells) > 3 and flip_coin(0.27):
                self.assign_cell(cell, "balcony") if flip_coin(0.3) else self.assign_cell(cell, room=OUTSIDE)
                continue
            beside = (
                self.grid[randint(y0, y1 - 1), x0 - 1] if flip_coin(0.5) else self.grid[y0 - 1, randint(x0, x1 - 1)]
            )
            if (
                x0
                and y0
                and self.purposes[beside] in ("living", "kitchen", "hall", "bed")
                and flip_coin(merge_probability)
            ):
                self.assign_cell(cell, room=beside)
            else:
                self.assign_cell(cell, room=room)
        for (x0, y0, x1, y1), room in list(self.cells):
            if self.purposes[room] in ("outside", "balcony"):
                continue
            for _ in range(choice([0, 1, 1, 2])):
                purpose = choices(["closet", "bath", "notch", "outside", "wc", "shaft"], [6, 1.8, 1.8, 1, 1.2, 0.5])[0]
                a, b = (choice([1, 1, 2, 2, 2, 2, 3]), choice([2, 3, 3, 4, 5, 6, 8, 30]))
                if purpose in ("wc", "shaft"):
                    a, b = randint(3, 4), randint(4, 6) - 2 * (purpose == "shaft")
                    if purpose == "shaft" and flip_coin(0.25):
                        a, b = randint(5, 6), randint(5, 6)
                elif purpose != "closet":
                    a, b = (randint(4, 6), randint(4, 8)) if purpose == "bath" else (randint(1, 4), randint(2, 7))
                wide, deep = (a, b) if flip_coin(0.5) else (b, a)
                wide, deep = min(wide, x1 - x0), min(deep, y1 - y0)
                if max(x1 - x0 - wide, y1 - y0 - deep) < 5 or 0 < min(x1 - x0 - wide, y1 - y0 - deep) < 3:
                    continue
                x, y = choice([x0, x1 - wide]), choice([y0, y1 - deep])
                if (self.grid[y : y + deep, x : x + wide] != room).any():
                    continue
                cell = (x, y, x + wide, y + deep)
                around = np.pad(self.grid, 1)[y : y + deep + 2, x : x + wide + 2]
                others = [other for other in np.unique([*around[1, [0, -1]], *around[[0, -1], 1]]) if other != room]
                if purpose == "notch" and others:
                    self.assign_cell(cell, room=choice(others))
                elif purpose == "outside" and OUTSIDE in others:
                    self.assign_cell(cell, room=OUTSIDE)
                elif purpose == "closet" and max(wide, deep) > 5 and flip_coin(0.3):
                    step = randint(2, 4)
                    for k in range(0, max(wide, deep) - 1, step):
                        self.assign_cell(
                            (x + k, y, x + wide, y + deep) if wide > deep else (x, y + k, x + wide, y + deep), purpose
                        )
                elif purpose in ("closet", "bath", "wc", "shaft"):
                    self.assign_cell(cell, purpose)

    def trace_walls(self) -> None:
        padded, light_closets = np.pad(self.grid, 1), choice([0, 0.5, 0.9])
        for upright, grid in ((False, padded), (True, padded.T)):
            for line in range(grid.shape[0] - 1):
                pairs, first = list(zip(grid[line, 1:], grid[line + 1, 1:])), 0
                for k, pair in enumerate(pairs):
                    if pair == pairs[first]:
                        continue
                    before, after = pairs[first]
                    if before != after and upright:
                        self.walls.append(
                            Wall(self.get_grid_point(line, first), self.get_grid_point(line, k), after, before)
                        )
                    elif before != after:
                        self.walls.append(
                            Wall(self.get_grid_point(first, line), self.get_grid_point(k, line), before, after)
                        )
                    first = k
        light = {room for room, purpose in enumerate(self.purposes) if purpose == "closet" and flip_coin(light_closets)}
        host_by_closet = {room: self.find_host_room(room) for room in light}
        for wall in self.walls:
            sides = {self.purposes[wall.left], self.purposes[wall.right]}
            if sides <= {"outside", "balcony"}:
                wall.kind, wall.thickness = ("railing", 0.06) if flip_coin(0.85) else ("solid", self.inner)
            elif sides & {"outside", "balcony"}:
                wall.thickness = self.outer * (1 if flip_coin(0.8) else uniform(0.6, 1.5))
            elif (
                host_by_closet.get(wall.left) == wall.right
                or host_by_closet.get(wall.right) == wall.left
                or {wall.left, wall.right} <= light
            ):
                wall.kind, wall.thickness = "line", 0.04
            else:
                wall.thickness = self.inner if flip_coin(0.85) else choice([self.outer, self.inner * uniform(0.6, 2)])

    def find_host_room(self, closet: int) -> int:
        """The room that a cupboard was built into."""
        x0, y0, _, _ = next(cell for cell, room in self.cells if room == closet)
        return next(room for cell, room in self.cells if cell[0] <= x0 < cell[2] and cell[1] <= y0 < cell[3])

    def find_joints(self) -> dict[complex, list[Wall]]:
        joints = defaultdict(list)
        for wall in self.walls:
            joints[wall.start].append(wall)
            joints[wall.end].append(wall)
        return joints

    def add_run(self, points: Sequence[complex], like: Wall, left: int, right: int) -> list[Wall]:
        run = [Wall(a, b, left, right, like.kind, like.thickness) for a, b in itertools.pairwise(points)]
        self.walls += run
        return run

    def slant_corners(self) -> None:
        probability = choice([0, 0.2, 0.6])
        for corner, walls in self.find_joints().items():
            if len(walls) != 2 or min(wall.length for wall in walls) < 1.1 or not flip_coin(probability):
                continue
            reach, ends = uniform(0.65, min(2.2, min(wall.length for wall in walls) - 0.4)), []
            for wall in walls:
                if wall.start == corner:
                    wall.start += wall.along * reach * uniform(0.8, 1.1)
                    ends.append(wall.start)
                    left, right = wall.left, wall.right
                else:
                    wall.end -= wall.along * reach
                    ends.append(wall.end)
                    left, right = wall.right, wall.left
            a, b = ends
            steps = [k / 6 for k in range(1, 6)] if flip_coin(0.25) else []
            points = [a, *((1 - t) ** 2 * a + 2 * t * (1 - t) * corner + t * t * b for t in steps), b]
            self.add_run(points, walls[0], left, right)
            self.patches.append(([*points, corner], right if ((corner - a) / (b - a)).imag > 0 else left))

    def add_bays(self) -> None:
        for wall in list(self.walls):
            if (
                wall.kind != "solid"
                or OUTSIDE not in (wall.left, wall.right)
                or wall.length < 2.8
                or not flip_coin(0.08)
            ):
                continue
            out = wall.along * (-1j if wall.left == OUTSIDE else 1j) * uniform(0.45, 0.9)
            margin, inset = uniform(0.25, (wall.length - 2) / 2), wall.along * choice([0, 0.4, 0.6])
            a, b = wall.start + wall.along * margin, wall.end - wall.along * margin
            bow = [a + (b - a) * k / 5 + out * math.sin(math.pi * k / 5) for k in range(1, 5)]
            points = [a, *(bow if flip_coin(0.3) else [a + inset + out, b - inset + out]), b]
            self.add_run([b, wall.end], wall, wall.left, wall.right)
            for side in self.add_run(points, wall, wall.left, wall.right):
                side.thickness = min(side.thickness, 0.25)
                margin = uniform(0.07, 0.18)
                if side.length > 0.6 and flip_coin(0.85):
                    side.add_opening(side.length - 2 * margin - 0.001, "window", 1, margin)
            wall.end = a
            self.patches.append((points, wall.left or wall.right))

    def add_doors(self) -> None:
        group, entrances = list(range(len(self.purposes))), choice([1, 1, 2])
        ranked = sorted(
            self.walls,
            key=lambda w: (
                random()
                - ("hall" in (self.purposes[w.left], self.purposes[w.right]))
                - (w.kind == "line") * w.length
                - 2 * abs((w.along**2).imag)
            ),
        )
        for wall in ranked:
            purposes, side = (self.purposes[wall.left], self.purposes[wall.right]), choice([1, -1])
            if wall.kind == "railing" or "shaft" in purposes:
                continue
            if "outside" in purposes:
                if "garage" in purposes and wall.length > 2.9 and flip_coin(0.5):
                    wall.add_opening(
                        uniform(2.3, wall.length - 0.5), "garage", 1 if purposes[1] == "garage" else -1, 0.2
                    )
                elif {"living", "bed", "hall"} & set(purposes) and flip_coin(0.17):
                    kind = choice(["double"] * 6 + ["sliding"] * 3 + ["folding"])
                    wall.add_opening(uniform(1, 1.7) if kind == "double" else uniform(1.8, 3), kind, side, 0.3)
                elif (
                    entrances
                    and "closet" not in purposes
                    and wall.add_opening(
                        uniform(0.75, 1.05), choice(["door"] * 12 + ["double"]), side, choice([0.08, 0.2])
                    )
                ):
                    entrances -= 1
                continue
            if group[wall.left] == group[wall.right] and ("closet" in purposes or not flip_coin(0.08)):
                continue
            if "closet" in purposes:
                done = purposes[0] != purposes[1] and self.add_closet_doors(wall, 1 if purposes[0] == "closet" else -1)
            else:
                odds = [4, 4, 3, 0, 0.6] if "balcony" in purposes else [20, 2, 2, 3, 0.2]
                kind = choices(["door", "double", "sliding", "passage", "folding"], odds)[0]
                width = {
                    "door": uniform(0.6, 0.95),
                    "double": uniform(1, 1.7),
                    "sliding": uniform(1.5, 3) if "balcony" in purposes else uniform(0.7, 2.2),
                    "folding": uniform(1.2, 3),
                    "passage": choice([uniform(0.7, 1.1), uniform(0.7, 1.8)]),
                }[kind]
                if kind == "door" and 0.8 < wall.length < 1.2:
                    wall.add_opening(wall.length - 0.141, kind, side, 0.07)
                done = bool(wall.openings) or wall.add_opening(
                    width,
                    kind,
                    side,
                    uniform(0.06, 0.2) + self.outer / 2 * (kind == "passage" or flip_coin(0.7)),
                    choice([0, 1, None]),
                )
            if done:
                group = [group[wall.left] if g == group[wall.right] else g for g in group]

    def add_closet_doors(self, wall: Wall, side: int) -> bool:
        if wall.length < 0.5:
            return False
        if self.has_plain_closet_fronts:
            wall.openings.append((0.04, wall.length - 0.04, "front", side))
            return True
        kind = choice(
            ["door", "door", "double"]
            if wall.length < 1.05
            else ["double", "double", "double", "door", "folding", "sliding"]
        )
        count = 1 if kind == "sliding" else max(1, round(wall.length / (0.75 if kind == "door" else uniform(1, 1.6))))
        pitch = wall.length / count
        width = min(pitch - choice([0.12, uniform(0.12, 0.35)]), {"door": 0.85, "sliding": 3}.get(kind, 1.5))
        wall.openings += [
            (pitch * (k + 0.5) - width / 2, pitch * (k + 0.5) + width / 2, kind, side) for k in range(count)
        ]
        return True

    def add_sidelights(self, wall: Wall) -> None:
        """Adds windows that adjoin the wall's only door."""
        (low, high, _, _), width, gap = wall.openings[0], uniform(0.35, 1.5), choice([0.01, 0.01, 0.08])
        for start in (low - gap - width, high + gap):
            if start > 0.2 and start + width < wall.length - 0.2 and flip_coin(0.8):
                wall.openings.append((start, start + width, "window", 1))

    def add_windows(self) -> None:
        probability = uniform(0.3, 0.9)
        for wall in self.walls:
            purposes = {self.purposes[wall.left], self.purposes[wall.right]}
            has_one_door = [kind for _, _, kind, _ in wall.openings] in (["door"], ["double"])
            sidelight_probability = 0.2 if purposes & {"outside", "balcony"} else 0.015 * ("closet" not in purposes)
            if has_one_door and flip_coin(sidelight_probability):
                self.add_sidelights(wall)
            if (
                wall.kind != "solid"
                or not purposes & {"outside", "balcony"}
                or purposes & {"closet", "shaft"}
                or not flip_coin(probability)
            ):
                continue
            count, width = choice([1, 1, 2, 2, 3]), choice([uniform(0.22, 1.2), uniform(0.8, 2), uniform(1, 2)])
            if flip_coin(0.07) and not wall.openings and wall.length > 1:
                # A glazed front, from corner to corner.
                wall.add_opening(wall.length - 0.101, "window", 1, 0.05)
                continue
            if flip_coin(0.12) and not wall.openings and wall.length > 2:
                # A row of windows between narrow piers.
                count, pier, margin = randint(2, max(2, int(wall.length))), uniform(0.08, 0.3), uniform(0.2, 0.5)
                pitch = (wall.length - 2 * margin + pier) / count
                wall.openings += [
                    (margin + k * pitch, margin + (k + 1) * pitch - pier, "window", 1) for k in range(count)
                ]
                continue
            if flip_coin(0.15):
                count, width = 1, max(0.4, wall.length - uniform(0.5, 1.2))
            for k in range(count):
                wall.add_opening(
                    width,
                    "window",
                    1,
                    uniform(0.2, 0.4),
                    (k + uniform(0.1, 0.9)) / count if flip_coin(0.5) else k / max(1, count - 1),
                )

    def add_piers(self) -> None:
        """Chimney breasts, ducts, columns and half walls, as (corner, along, length, depth)."""
        side_length = uniform(0.45, 1.1)
        for corner, walls in self.find_joints().items() if flip_coin(0.08) else ():
            # The columns of a concrete frame.
            is_outer = all(wall.kind == "solid" and OUTSIDE in (wall.left, wall.right) for wall in walls)
            if is_outer and len(walls) == 2 and not any(wall.openings for wall in walls):
                self.blocks.append((corner - side_length * (0.5 + 0.5j), 1, side_length, side_length))
        solid = [wall for wall in self.walls if wall.kind == "solid" and wall.length > 1.5]
        for wall in sample(solid, min(len(solid), choice([0, 3, 6, 10]))):
            side = choice([1, -1])
            purpose = self.purposes[wall.right if side > 0 else wall.left]
            length, depth = choice(
                [
                    (uniform(0.25, 0.7), uniform(0.1, 0.6)),
                    (uniform(0.8, 1.6), uniform(0.15, 0.45)),
                    (uniform(0.5, 1.5), uniform(0.2, 0.9)),
                    (self.inner, uniform(0.4, 1.3)),
                    (self.inner, uniform(0.4, 1.8)),
                    (uniform(0.6, 1.2), uniform(0.5, 1.1)),
                    (uniform(1, 1.9), uniform(0.2, 0.5)),
                    (uniform(0.5, 1) * min(wall.length, 4), uniform(0.2, 1.3)),
                ]
            )
            low = choice([0, 1, random(), random()]) * (wall.length - length)
            clear = not any(low < high + 0.1 and start - 0.1 < low + length for start, high, _, _ in wall.openings)
            if (
                clear
                and purpose not in ("closet", "hall", "stairs", "wc", "shaft")
                and (depth < 0.6 or purpose != "bath")
            ):
                self.blocks.append(
                    (wall.start + wall.along * low, wall.along, length, side * (depth + wall.thickness / 2))
                )
