"""Hatching, tiles and boards."""

from collections.abc import Sequence
from functools import cache
from random import choice

import numpy as np
from PIL import Image

from pen import CANVAS_SIZE


@cache
def make_texture(kind: str, pitch: int, width: int) -> Image.Image:
    y, x = np.mgrid[:CANVAS_SIZE, :CANVAS_SIZE].astype(np.int16)
    lines = {
        "hatch": lambda: (x + y) % pitch < width,
        "cross": lambda: ((x + y) % pitch < width) | ((x - y) % pitch < width),
        "tiles": lambda: (x % pitch < width) | (y % pitch < width),
        "boards": lambda: (y % pitch < width) | ((x + y // pitch * 37) % (pitch * 9) < width),
        "planks": lambda: (x % pitch < width) | ((y + x // pitch * 53) % (pitch * 7) < width),
        "stipple": lambda: ((x + y // pitch * (pitch // 2)) % pitch <= width) & (y % pitch <= width),
        "dots": lambda: np.kron(np.random.rand(CANVAS_SIZE // 2, CANVAS_SIZE // 2) < 1 / pitch, np.ones((2, 2))) > 0,
    }[kind]()
    return Image.fromarray(lines.astype(np.uint8) * 255)


def make_pattern(kinds: Sequence[str], pitches: Sequence[int], ink: int, ground: int) -> Image.Image:
    return make_texture(choice(kinds), choice(pitches), choice([1, 2, 3])).point([ground] + [max(0, ink)] * 255)
