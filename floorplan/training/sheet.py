"""Draws a generated home in a random style, with per-pixel labels. `python sheet.py out.png` saves samples."""

import cmath
import io
import math
import sys
from bisect import bisect
from collections.abc import Iterator, Sequence
from random import choice, choices, randint, seed, uniform

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from clutter import (
    draw_ceiling_marks,
    draw_clearances,
    draw_dimensions,
    draw_roof_lines,
    draw_service_symbols,
    draw_stray_lines,
)
from distractors import DISTRACTORS
from fireplaces import draw_fireplaces
from floors import BoundingBox, check_bounds, draw_columns, draw_floors, draw_furniture, reserve_doorways
from layout import Layout, flip_coin
from lookalikes import draw_exterior_steps, draw_floor_zones, draw_lookalikes, draw_niches
from notes import draw_notes, draw_surroundings
from openings import OpeningStyle
from pen import CANVAS_SIZE, FONTS, Pen, make_box
from textures import draw_ruled_paper, draw_wall_shadows
from walls import draw_walls

SIZE = CANVAS_SIZE // 2


class Sheet:
    def __init__(self) -> None:
        scale = 2 * math.exp(uniform(math.log(27), math.log(66)))
        span = CANVAS_SIZE / scale
        self.home = home = Layout(*(min(20, span * uniform(0.45, 0.9)) for _ in range(2)))
        lean, turn = uniform(-0.3, 0.3) * flip_coin(0.22), cmath.rect(1, uniform(-0.8, 0.8) * flip_coin(0.12))

        def to_pixels(point: complex) -> complex:
            point -= home.size / 2
            point += lean * point.imag * (point.real / home.size.real + 0.5)
            return point * turn * scale + complex(CANVAS_SIZE, CANVAS_SIZE) / 2

        self.genre = choices(["agent", "brochure", "technical", "sketch"], [42, 20, 34, 4])[0]
        self.plain, self.technical = self.genre in ("agent", "sketch"), self.genre == "technical"
        if self.genre == "sketch":
            line_width = uniform(0.025, 0.07)
            for wall in home.walls:
                wall.thickness = line_width * uniform(0.8, 1.2)
                wall.kind = "solid"
            home.blocks = []
        # Solid walls with partitions of a few centimeters, in which a door is a gap of two pixels' depth.
        self.has_thin_partitions = self.technical and flip_coin(0.35)
        thickness = choice([uniform(0.028, 0.055), uniform(0.045, 0.08)])
        for wall in home.walls if self.has_thin_partitions else ():
            wall.thickness = thickness if wall.thickness == home.inner else wall.thickness
        self.pen = Pen(to_pixels, scale, 255 if self.plain or flip_coin(0.7) else randint(190, 255))
        self.backdrop = self.pen.paper - randint(2, 12) * flip_coin(0.08)
        self.ink, self.face = choice([0, 0, randint(0, 70)]), choice(FONTS)
        self.text_ink = choice([self.ink, self.ink, randint(0, 130)])
        if not self.has_thin_partitions and flip_coin(0.25 if self.technical else 0.04):
            # A faint print, whose text stays dark.
            self.ink = randint(90, 185)
        self.pen.width = max(1, round(scale * uniform(0.008, 0.028)))
        self.pen.ink = choice([self.ink, self.ink, randint(40, 150), randint(120, 225), randint(170, 225)])
        if self.technical:
            self.pen.ink, self.pen.width = (
                choice([self.ink, self.ink, randint(0, 190)]),
                max(1, round(scale * choice([0.008, uniform(0.007, 0.02), uniform(0.007, 0.035)]))),
            )
        self.style = OpeningStyle(self.ink, self.pen.width, randint(max(120, self.ink), 230), self.technical)
        self.balcony_finish = choices(["none", "tone", "pattern"], [3, 1 if self.technical else 3, 4])[0]
        self.reserved: list[BoundingBox] = []
        self.doorways: list[BoundingBox] = []
        self.floor_tones: list[int] = []
        self.is_rendered = self.genre == "brochure" and flip_coin(0.35)

    def reserve_area(self, points: Sequence[complex]) -> None:
        self.reserved.append(check_bounds(self, points)[0])

    def draw(self) -> NDArray[np.uint8]:
        draw_surroundings(self)
        if flip_coin(0.04):
            pen = self.pen.with_changes(ink=self.ink, width=randint(1, 6))
            choice(DISTRACTORS)(pen, self.home.size.real, self.home.size.imag)
            return self.degrade()
        draw_floors(self)
        reserve_doorways(self)
        if flip_coin(0.25):
            draw_exterior_steps(self)
        if not self.plain and flip_coin(0.25):
            draw_floor_zones(self)
        if self.genre != "sketch":
            draw_furniture(self)
        if flip_coin(0.2):
            draw_ceiling_marks(self)
        if self.genre != "sketch" and flip_coin(0.4):
            draw_lookalikes(self)
        draw_walls(self)
        if self.plain and flip_coin(0.45):
            draw_niches(self)
        draw_fireplaces(self)
        if flip_coin(0.3):
            draw_columns(self)
        if flip_coin(0.7 if self.is_rendered else 0.03):
            draw_wall_shadows(self.pen)
        if self.genre == "sketch" and flip_coin(0.5):
            draw_ruled_paper(self.pen)
        draw_notes(self)
        for draw_clutter, probability in (
            (draw_dimensions, 0.55),
            (draw_clearances, 0.25),
            (draw_roof_lines, 0.4),
            (draw_stray_lines, 0.5),
            (draw_service_symbols, 0.3),
        ):
            if flip_coin(probability * (1 if self.technical else 0.15 if self.plain else 0.45)):
                draw_clutter(self)
        return self.degrade()

    def iter_areas(self) -> Iterator[tuple[list[complex], int]]:
        home = self.home
        for (x0, y0, x1, y1), room in home.cells:
            yield make_box(home.xs[x0], home.ys[y0], home.xs[x1], home.ys[y1]), room
        yield from home.patches

    def get_room(self, point: complex) -> int | None:
        """`None` beyond the home's grid."""
        home = self.home
        column, row = bisect(home.xs, point.real) - 1, bisect(home.ys, point.imag) - 1
        is_on_grid = 0 <= row < home.grid.shape[0] and 0 <= column < home.grid.shape[1]
        return int(home.grid[row, column]) if is_on_grid else None

    def is_in_room(self, room: int, point: complex) -> bool:
        return self.get_room(point) == room

    def degrade(self) -> NDArray[np.uint8]:
        """Shrinks and compresses the picture as the web does. Returns the picture and two planes of labels."""
        native = max(
            int(SIZE * choice([1, uniform(0.5, 1), uniform(0.45, 0.8)])), int(CANVAS_SIZE / self.pen.scale * 20)
        )
        picture = self.pen.images["picture"]
        if self.technical and self.ink < 80 and flip_coin(0.15):
            # A photocopy, in which lines thicken and merge.
            threshold = randint(150, 215)
            picture = picture.filter(ImageFilter.BoxBlur(1)).point([0] * threshold + [255] * (256 - threshold))
        if self.technical and flip_coin(0.5):
            native = SIZE
        picture = picture.resize(
            (native, native), choice([Image.Resampling.BICUBIC, Image.Resampling.BILINEAR, Image.Resampling.BOX])
        )
        if flip_coin(0.06):
            # Raised contrast, which breaks up faint lines.
            white = randint(170, 235)
            picture = picture.point([min(255, value * 255 // white) for value in range(256)])
        if flip_coin(0.2):
            picture = picture.filter(ImageFilter.UnsharpMask(1, randint(50, 150)))
        if flip_coin(0.75):
            packed = io.BytesIO()
            picture.save(packed, "JPEG", quality=randint(35, 95))
            picture = Image.open(packed)
        parts, things, zones = (np.asarray(self.pen.images[name])[::2, ::2] for name in ("parts", "things", "zones"))
        return np.stack([np.asarray(picture.resize((SIZE, SIZE), Image.Resampling.BICUBIC)), parts + 8 * zones, things])


def draw_sheet(number: int) -> NDArray[np.uint8]:
    seed(number)
    return Sheet().draw()


if __name__ == "__main__":
    palette = np.array(
        [
            [255, 255, 255],
            [255, 245, 215],
            [90, 90, 90],
            [255, 0, 0],
            [0, 120, 255],
            [0, 190, 0],
            [255, 0, 255],
            [255, 150, 0],
        ]
    )
    sheets = [draw_sheet(number) for number in range(12)]
    colors = [np.where(sheet[2][..., None], palette[3 + sheet[2] % 5], palette[sheet[1] % 8]) for sheet in sheets]
    shown = [(sheet[0][..., None] * 0.75 + color * 0.25).astype(np.uint8) for sheet, color in zip(sheets, colors)]
    Image.fromarray(np.vstack([np.hstack(shown[k : k + 4]) for k in (0, 4, 8)])).save(sys.argv[1])
