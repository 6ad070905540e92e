"""The surfaces of rendered brochures and of paper: grain, shadows and ruled grids."""

from functools import cache
from random import choice, randint, uniform

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from pen import CANVAS_SIZE, STRUCTURE_CLASSES, Pen

GRAIN_CELLS = [(2, 2), (4, 4), (3, 60), (60, 3), (14, 120), (120, 14), (32, 32), (60, 60)]


@cache
def make_noise(cell: tuple[int, int]) -> Image.Image:
    """Boards, slabs or carpet: one random value for each `cell` of pixels, and finer noise over that."""
    coarse = np.random.rand(CANVAS_SIZE // cell[0] + 1, CANVAS_SIZE // cell[1] + 1)
    noise = np.kron(coarse, np.ones(cell))[:CANVAS_SIZE, :CANVAS_SIZE]
    return Image.fromarray((noise * 200 + np.random.rand(CANVAS_SIZE, CANVAS_SIZE) * 55).astype(np.uint8))


def make_grain(tone: int) -> Image.Image:
    contrast = uniform(0.04, 0.3)
    values = [max(0, min(255, int(tone + (value - 128) * contrast))) for value in range(256)]
    return make_noise(choice(GRAIN_CELLS)).point(values)


def draw_wall_shadows(pen: Pen) -> None:
    """Darkens the floor beside each wall."""
    wall = STRUCTURE_CLASSES.index("wall")
    walls = pen.images["parts"].point([255 * (value == wall) for value in range(256)])
    small = walls.reduce(4).filter(ImageFilter.BoxBlur(randint(1, 4)))
    shadow = ImageChops.offset(small.resize(walls.size, Image.Resampling.BILINEAR), randint(-9, 9), randint(-9, 9))
    strength = uniform(0.15, 0.6)
    mask = ImageChops.subtract(shadow, walls).point([int(value * strength) for value in range(256)])
    pen.images["picture"].paste(0, mask=mask)


def draw_ruled_paper(pen: Pen) -> None:
    """Multiplies the picture by the lines of squared or lined paper."""
    pitch, ink = randint(14, 60), randint(170, 240)
    paper = np.full((CANVAS_SIZE, CANVAS_SIZE), 255, np.uint8)
    for offset in range(randint(1, 2)):
        paper[offset::pitch] = ink
    paper = np.minimum(paper, paper.T) if choice([True, True, False]) else paper
    pen.images["picture"].paste(ImageChops.multiply(pen.images["picture"], Image.fromarray(paper)))
