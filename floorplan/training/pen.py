"""Draws on an image and its label planes, in meters, in a local coordinate frame."""

import cmath
import copy
import itertools
import math
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

import matplotlib
from PIL import Image, ImageDraw, ImageFont

# The order of these lists is the order of the network's outputs: see src/readers/raster/segmentation.rs.
STRUCTURE_CLASSES = ["outside", "floor", "wall", "door", "window", "railing", "passage", "sliding"]
OBJECT_CLASSES = ["nothing", "hinge", "kitchen", "sink", "toilet", "bathtub", "shower", "stairs", "bed"]
OBJECT_CLASSES += ["kitchen_sink", "hob", "fridge", "fireplace", "wardrobe", "arrow", "compass", "column"]
OBJECT_CLASSES += ["furniture"]
ZONE_CLASSES = ["none", "room", "closet", "balcony", "bath", "shaft"]
CANVAS_SIZE = 1280

MATPLOTLIB_FONTS = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSerif.ttf", "STIXGeneral.ttf", "cmss10.ttf"]
MATPLOTLIB_FONTS += ["DejaVuSans-Oblique.ttf", "DejaVuSansMono.ttf"]
LIBERATION_FONTS = ["Sans-Regular", "Sans-Regular", "Sans-Bold", "SansNarrow-Regular", "SansNarrow-Bold", "Serif-Bold"]
LIBERATION_DIRECTORY = Path(os.environ.get("LIBERATION_FONTS", "/usr/share/fonts/truetype/liberation"))
FONTS: list[str | None] = [
    None,
    *(str(Path(matplotlib.get_data_path(), "fonts/ttf", name)) for name in MATPLOTLIB_FONTS),
    *(str(LIBERATION_DIRECTORY / f"Liberation{name}.ttf") for name in LIBERATION_FONTS),
]


@cache
def load_font(name: str | None, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(name, size) if name else ImageFont.load_default(size)


@lru_cache(4096)
def render_text(content: str, face: str | None, size: int) -> Image.Image:
    font = load_font(face, size)
    _, _, wide, high = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), content, font, align="center")
    stamp = Image.new("L", (int(wide) + 2, int(high) + 2))
    ImageDraw.Draw(stamp).multiline_text((0, 0), content, 255, font, align="center")
    return stamp.crop(stamp.getbbox())


def make_box(x0: float, y0: float, x1: float, y1: float) -> list[complex]:
    return [complex(x0, y0), complex(x1, y0), complex(x1, y1), complex(x0, y1)]


def make_arc(
    center: complex, radius: float, start: float = 0.0, end: float = math.tau, squash: float = 1.0
) -> list[complex]:
    turns = (cmath.rect(radius, start + (end - start) * k / 16) for k in range(17))
    return [center + complex(p.real, p.imag * squash) for p in turns]


def make_rounded_box(x0: float, y0: float, x1: float, y1: float, radius: float) -> list[complex]:
    corners = make_box(x0 + radius, y0 + radius, x1 - radius, y1 - radius)
    return [
        c + cmath.rect(radius, math.pi / 2 * (k + 2 + step / 3)) for k, c in enumerate(corners) for step in range(4)
    ]


class Pen:
    def __init__(
        self, to_pixels: Callable[[complex], complex], scale: float, paper: int, size: int = CANVAS_SIZE
    ) -> None:
        self.images = {
            name: Image.new("L", (size, size), paper if name == "picture" else 0)
            for name in ("picture", "parts", "things", "zones", "mask")
        }
        self.draws = {name: ImageDraw.Draw(image) for name, image in self.images.items()}
        self.to_pixels, self.scale, self.paper = to_pixels, scale, paper
        self.origin, self.x, self.y, self.ink, self.width = 0j, 1, 1j, 0, 1

    def with_changes(self, **changes: complex) -> Self:
        pen = copy.copy(self)
        vars(pen).update(changes)
        return pen

    def to_world(self, point: complex) -> complex:
        return self.origin + point.real * self.x + point.imag * self.y

    def with_frame(self, origin: complex, along: complex = 1, side: int = 1) -> Self:
        x = along.real * self.x + along.imag * self.y
        y = (along.real * self.y - along.imag * self.x) * side
        return self.with_changes(origin=self.to_world(origin), x=x, y=y)

    def to_pixel_points(self, points: Iterable[complex]) -> list[tuple[float, float]]:
        return [(p.real, p.imag) for p in (self.to_pixels(self.to_world(point)) for point in points)]

    def get_text_degrees(self) -> float:
        """The counterclockwise rotation of text that runs along the x axis and is not upside down."""
        along = self.to_pixels(self.to_world(1)) - self.to_pixels(self.origin)
        return (89 - math.degrees(cmath.phase(along))) % 180 - 89

    def draw_line(self, *points: complex) -> None:
        self.draws["picture"].line(self.to_pixel_points(points), self.ink, self.width)

    def draw_dashes(self, points: Iterable[complex], dash: float = 0.08) -> None:
        for a, b in itertools.pairwise(points):
            count = max(1, round(abs(b - a) / dash / 2))
            for k in range(count):
                self.draw_line(a + (b - a) * k / count, a + (b - a) * (k + 0.55) / count)

    def fill(self, points: Iterable[complex], value: float, layer: str = "picture") -> None:
        self.draws[layer].polygon(self.to_pixel_points(points), int(value))

    def draw_polygon(self, points: Sequence[complex], fill: int | None = None) -> None:
        if fill is not None:
            self.fill(points, fill)
        self.draw_line(*points, points[0])

    def label_structure(self, points: Iterable[complex], name: str) -> None:
        self.fill(points, STRUCTURE_CLASSES.index(name), "parts")

    def label_object(self, points: Iterable[complex], name: str) -> None:
        self.fill(points, OBJECT_CLASSES.index(name), "things")

    def paste_through_mask(self, pattern: Image.Image | int) -> None:
        """Pastes `pattern` where the mask is set, then clears the mask."""
        if box := self.images["mask"].getbbox():
            source = pattern if isinstance(pattern, int) else pattern.crop(box)
            self.images["picture"].paste(source, box, self.images["mask"].crop(box))
            self.images["mask"].paste(0, box)

    def draw_text(
        self,
        at: complex,
        content: str,
        height: float,
        face: str | None,
        upright: bool = False,
        squeeze: float = 1.0,
        degrees: float = 0.0,
        background: int | None = None,
    ) -> None:
        stamp = render_text(content, face, max(8, min(160, int(height * self.scale))))
        stamp = stamp.resize((max(1, int(stamp.width * squeeze)), stamp.height), Image.Resampling.BILINEAR)
        stamp = stamp.rotate(degrees + 90 * upright, Image.Resampling.BILINEAR, expand=True)
        x, y = self.to_pixel_points([at])[0]
        left, top = int(x - stamp.width / 2), int(y - stamp.height / 2)
        if background is not None:
            self.draws["picture"].rectangle(
                (left - 6, top - 6, left + stamp.width + 6, top + stamp.height + 6), background
            )
        self.images["picture"].paste(self.ink, (left, top), stamp)
