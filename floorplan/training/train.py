"""Trains the plan network on sheets generated during training, and writes plan.onnx.

    python train.py OUTPUT_DIRECTORY SECONDS [CHECKPOINT [LEARNING_RATE]]

It also writes checkpoint.pt, from which a later run can continue.
Needs a CUDA card with 70 GB, torch, onnx, numpy, pillow, matplotlib (for its fonts) and the Liberation fonts, whose
directory is LIBERATION_FONTS.
"""

import itertools
import math
import mmap
import multiprocessing
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from network import HEADS, Network, capture_training_step, export_onnx
from pen import OBJECT_CLASSES
from sheet import SIZE, draw_sheet

CROP_SIZE, BATCH_SIZE, POOL_SIZE = 512, 20, 40000
WORKER_COUNT, RING_SIZE = cast(int, os.cpu_count()) - 1, 512
STRUCTURE_WEIGHTS = [1, 1, 2, 4, 3, 3, 3, 3.0]
OBJECT_WEIGHTS = [
    {"nothing": 1.0, "bed": 1.0, "furniture": 1.5, "kitchen": 2.0, "stairs": 2.0}.get(name, 3.0)
    for name in OBJECT_CLASSES
]


def sample_uniform(low: float, high: float) -> Tensor:
    return torch.rand(BATCH_SIZE, 1, 1, 1, device="cuda") * (high - low) + low


def augment_batch(sheets: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Random crops, turned, mirrored and lit like scans and photographs."""
    sheets = sheets.float()
    turn = (
        sample_uniform(0, 4).floor() * math.pi / 2 + sample_uniform(-0.04, 0.04) * (sample_uniform(0, 1) < 0.25)
    ).flatten()
    zoom = (
        (sample_uniform(-0.25, 0.35) - sample_uniform(0, 0.5) * (sample_uniform(0, 1) < 0.15)).exp().flatten()
        * CROP_SIZE
        / SIZE
    )
    wide = zoom * (sample_uniform(-0.15, 0.15).exp() * sample_uniform(-0.3, 1).sign()).flatten()
    shift = (torch.rand(2, BATCH_SIZE, device="cuda") - 0.5) * 0.7
    frame = torch.stack(
        [wide * turn.cos(), -zoom * turn.sin(), shift[0], wide * turn.sin(), zoom * turn.cos(), shift[1]], 1
    )
    grid = F.affine_grid(frame.view(-1, 2, 3), (BATCH_SIZE, 1, CROP_SIZE, CROP_SIZE), align_corners=False)
    # Freehand lines and creased paper.
    wobble = F.interpolate(torch.randn(BATCH_SIZE, 2, 12, 12, device="cuda"), size=CROP_SIZE, mode="bicubic")
    grid = grid + wobble.permute(0, 2, 3, 1) * sample_uniform(0, 0.006) * (sample_uniform(0, 1) < 0.12)
    ink = F.grid_sample(1 - sheets[:, :1] / 255, grid, align_corners=False)
    labels = F.grid_sample(sheets[:, 1:], grid, "nearest", align_corners=False).long()
    ink = ink.lerp(F.max_pool2d(ink, 3, 1, 1), sample_uniform(0, 0.4) * (sample_uniform(0, 1) < 0.08))
    rough = sample_uniform(0, 1) < 0.3
    ink = (
        ink.lerp(F.avg_pool2d(ink, 3, 1, 1), sample_uniform(0, 1) * rough).clamp(0, 1)
        ** sample_uniform(-0.35, 0.35).exp()
    )
    ink = ink * (1 - sample_uniform(0.3, 0.7) * (sample_uniform(0, 1) < 0.07))
    shade = F.interpolate(torch.rand(BATCH_SIZE, 1, 4, 4, device="cuda"), size=CROP_SIZE, mode="bilinear")
    ink = ink * (1 - sample_uniform(0, 0.4) * rough) + rough * (
        shade * sample_uniform(0, 0.2) + torch.randn_like(ink) * sample_uniform(0, 0.04)
    )
    return ink.clamp(0, 1), labels[:, 0] % 8, labels[:, 1, ::2, ::2], labels[:, 0, ::2, ::2] // 8


def compute_dice(logits: Tensor, labels: Tensor) -> Tensor:
    probabilities = logits.softmax(1)
    truth = labels[:, None] == torch.arange(logits.shape[1], device="cuda").view(1, -1, 1, 1)
    return (2 * (probabilities * truth).sum((0, 2, 3)) + 1) / (probabilities.sum((0, 2, 3)) + truth.sum((0, 2, 3)) + 1)


def compute_loss(
    network: Network, weights: Sequence[Tensor], ink: Tensor, parts: Tensor, things: Tensor, zones: Tensor
) -> tuple[Tensor, Tensor]:
    with torch.autocast("cuda", torch.bfloat16, cache_enabled=False):
        logits, contents = network(ink.contiguous(memory_format=torch.channels_last))
    logits, contents = logits.float(), contents.float()
    objects, zone_logits = contents[:, : HEADS[1]], contents[:, HEADS[1] :]
    structure_dice, object_dice = compute_dice(logits, parts), compute_dice(objects, things)
    loss = F.cross_entropy(logits, parts, weights[0]) + 0.5 * (1 - structure_dice.mean())
    loss += 0.9 * F.cross_entropy(objects, things, weights[1]) + 0.35 * (1 - object_dice.mean())
    return loss + 0.25 * F.cross_entropy(zone_logits, zones), torch.cat([structure_dice, object_dice]).detach()


class SheetPool:
    """The newest sheets, on the GPU. Each worker process draws into its own ring buffer in shared memory."""

    def __init__(self) -> None:
        shape = (WORKER_COUNT, RING_SIZE, 3, SIZE, SIZE)
        self.rings = np.frombuffer(mmap.mmap(-1, math.prod(shape)), np.uint8).reshape(shape)
        self.drawn_counts = np.frombuffer(mmap.mmap(-1, 8 * WORKER_COUNT), np.int64)
        self.copied_counts, self.total_count = [0] * WORKER_COUNT, 0
        for worker in range(WORKER_COUNT):
            multiprocessing.Process(target=self.draw_sheets, args=[worker], daemon=True).start()
        self.sheets = torch.empty(POOL_SIZE, 3, SIZE, SIZE, dtype=torch.uint8, device="cuda")
        self.size = torch.zeros((), device="cuda")

    def draw_sheets(self, worker: int) -> None:
        os.nice(10)
        for number in itertools.count(int(time.time()) * 10**8 + worker * 10**6):
            self.rings[worker, self.drawn_counts[worker] % RING_SIZE] = draw_sheet(number)
            self.drawn_counts[worker] += 1

    def copy_new_sheets(self) -> None:
        for worker, count in enumerate(self.drawn_counts.tolist()):
            for index in range(max(self.copied_counts[worker], count - RING_SIZE // 4 * 3), count):
                self.sheets[self.total_count % POOL_SIZE].copy_(torch.from_numpy(self.rings[worker, index % RING_SIZE]))
                self.total_count += 1
            self.copied_counts[worker] = count
        self.size.fill_(min(POOL_SIZE, self.total_count))

    def sample_batch(self) -> Tensor:
        return self.sheets[(torch.rand(BATCH_SIZE, device="cuda") * (self.size - 1)).long()]


def main(output_directory: Path, seconds: float, checkpoint: str | None = None, learning_rate: str = "2e-3") -> None:
    deadline, pool = time.time() + seconds, SheetPool()
    torch.backends.cudnn.benchmark = True
    network = Network().cuda().to(memory_format=torch.channels_last)
    if checkpoint:
        network.load_state_dict(torch.load(checkpoint))
    weights = [torch.tensor(w, device="cuda") for w in (STRUCTURE_WEIGHTS, OBJECT_WEIGHTS)]
    while pool.total_count < 100:
        time.sleep(0.2)
        pool.copy_new_sheets()
    compiled_loss = torch.compile(compute_loss)
    run_step = capture_training_step(
        network, lambda: compiled_loss(network, weights, *augment_batch(pool.sample_batch()))
    )
    started, step = time.time(), 0
    while (done := (time.time() - started) / (deadline - started)) < 1:
        if step % 10 == 0:
            pool.copy_new_sheets()
        loss, overlap = run_step(float(learning_rate) * min(1, (step + 1) / 200, (1 - done) / 0.7 + 0.005))
        if step % 2000 == 0:
            print(
                f"{done:.2f} step {step} sheets {pool.total_count} loss {loss.item():.3f}",
                *(f"{value:.2f}" for value in overlap.tolist()),
                flush=True,
            )
        step += 1
    weights_by_name = {name: it.half() if it.dim() > 1 else it for name, it in network.state_dict().items()}
    torch.save(weights_by_name, output_directory / "checkpoint.pt")
    export_onnx(network, output_directory / "plan.onnx", 64, ["parts", "contents"], {2: "height", 3: "width"})


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), *sys.argv[3:])
