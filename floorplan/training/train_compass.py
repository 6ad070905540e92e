"""Trains the network that reads north from a cropped compass, and writes compass.onnx.

    python train_compass.py OUTPUT_DIRECTORY SECONDS

Its requirements are those of train.py.
"""

import cmath
import io
import math
import multiprocessing
import sys
import time
from pathlib import Path
from random import choice, randint, seed, uniform

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from compass import draw_compass
from layout import flip_coin
from network import Residual, capture_training_step, export_onnx, make_conv_block
from notes import NOTES
from pen import FONTS, Pen, make_box

# CROP_SIZE, CROP_RADII and BIN_COUNT must match src/readers/raster/compass.rs.
CROP_SIZE, CROP_RADII, BIN_COUNT = 96, 2.0, 72
CANVAS_SIZE, SAMPLE_SIZE, SAMPLE_RADII = 384, 160, 3.0
SAMPLE_COUNT, BATCH_SIZE = 90_000, 256
# The share of samples without a compass, whose target is the uniform distribution.
NEGATIVE_FRACTION = 0.08


def draw_sample(number: int) -> tuple[NDArray[np.uint8], float]:
    """Returns an image, and the angle of north in radians clockwise from +x, or NaN if it has no compass."""
    seed(number)
    scale, angle = CANVAS_SIZE / 2 / SAMPLE_RADII, uniform(0, math.tau)
    pen = Pen(lambda point: point * scale + complex(CANVAS_SIZE, CANVAS_SIZE) / 2, scale, 255, CANVAS_SIZE)
    pen.ink = choice([0, 0, randint(0, 130)])
    for _ in range(choice([0, 0, 1, 2])):
        side = pen.with_frame(0j, choice([1, 1j, -1, -1j]))
        if flip_coin(0.5):
            side.draw_polygon(make_box(uniform(1.5, 2.2), uniform(-3, 1), 2.6, 3), choice([0, 0, 255, 200]))
        else:
            at = complex(uniform(-2, 2), choice([-1, 1]) * uniform(1.7, 2.3))
            pen.draw_text(at, choice(NOTES[:6]), uniform(0.35, 0.7), choice(FONTS))
    if flip_coin(NEGATIVE_FRACTION):
        angle = math.nan
        pen.draw_text(0j, choice(["R&S", "e", "©", "Up", "12", "@", "+", "HOMES"]), uniform(0.6, 2), choice(FONTS))
    else:
        draw_compass(pen.with_frame(0j, cmath.rect(1, angle)), 1)
    native, packed = randint(85, 240), io.BytesIO()
    pen.images["picture"].resize((native, native), Image.Resampling.BICUBIC).save(
        packed, "JPEG", quality=randint(40, 95)
    )
    return np.asarray(Image.open(packed).resize((SAMPLE_SIZE, SAMPLE_SIZE), Image.Resampling.BICUBIC)), angle


def augment_batch(images: Tensor, angles: Tensor) -> tuple[Tensor, Tensor]:
    """Returns rotated, shifted and stretched crops, and their target distributions over directions."""
    turn, zoom, stretch, shift_x, shift_y, contrast = torch.rand(6, BATCH_SIZE, device="cuda") * 2 - 1
    turn, zoom = turn * math.pi, (zoom * 0.45).exp() * CROP_RADII / SAMPLE_RADII
    wide = zoom * (stretch * 0.12).exp()
    frame = [
        wide * turn.cos(),
        -zoom * turn.sin(),
        shift_x * 0.14,
        wide * turn.sin(),
        zoom * turn.cos(),
        shift_y * 0.14,
    ]
    grid = F.affine_grid(
        torch.stack(frame, 1).view(-1, 2, 3), (BATCH_SIZE, 1, CROP_SIZE, CROP_SIZE), align_corners=False
    )
    ink = F.grid_sample(1 - images[:, None] / 255, grid, align_corners=False) * (0.85 + contrast * 0.15).view(
        -1, 1, 1, 1
    )
    north = torch.atan2((angles - turn).sin() / zoom, (angles - turn).cos() / wide)
    bins = torch.arange(BIN_COUNT, device="cuda") * math.tau / BIN_COUNT
    return ink, (150 * (north[:, None] - bins).cos()).nan_to_num(0).softmax(1)


def main(output_directory: Path, seconds: float) -> None:
    with multiprocessing.Pool() as workers:
        samples = workers.map(draw_sample, range(SAMPLE_COUNT), 200)
    images = torch.from_numpy(np.stack([image for image, _ in samples])).cuda()
    angles = torch.tensor([angle for _, angle in samples], device="cuda")
    torch.backends.cudnn.benchmark = True
    network = nn.Sequential(
        make_conv_block(1, 24, 2, 5),
        make_conv_block(24, 48, 2),
        Residual(48),
        make_conv_block(48, 64, 2),
        Residual(64),
        make_conv_block(64, 64, 2),
        Residual(64),
        make_conv_block(64, 64, 2),
        nn.Conv2d(64, 128, 3),
        nn.ReLU(),
        nn.Conv2d(128, BIN_COUNT, 1),
        nn.Flatten(),
    )
    network.cuda().to(memory_format=torch.channels_last)

    def compute_loss() -> tuple[Tensor, Tensor]:
        indices = torch.randint(SAMPLE_COUNT, (BATCH_SIZE,), device="cuda")
        ink, targets = augment_batch(images[indices], angles[indices])
        with torch.autocast("cuda", torch.bfloat16, cache_enabled=False):
            logits = network(ink).float()
        is_correct = targets.gather(1, logits.argmax(1, keepdim=True)) > 0.01
        return F.cross_entropy(logits, targets), is_correct.float().mean()

    run_step = capture_training_step(network, compute_loss)
    started, step = time.time(), 0
    while (done := (time.time() - started) / seconds) < 1:
        loss, accuracy = run_step(4e-3 * min(1, (step + 1) / 200, (1 - done) / 0.6))
        if step % 20 == 0:
            torch.cuda.synchronize()
        if step % 2000 == 0:
            print(f"{done:.2f} step {step} loss {loss.item():.3f} accuracy {accuracy.item():.3f}", flush=True)
        step += 1
    export_onnx(network, output_directory / "compass.onnx", CROP_SIZE, ["directions"], {0: "batch"})


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
