"""The plan network, its layers, the training step and the ONNX export."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional as F

from pen import OBJECT_CLASSES, STRUCTURE_CLASSES, ZONE_CLASSES

WIDTHS, DEPTHS = [32, 56, 88, 112, 128], [0, 1, 3, 5, 5]
ATTENTION_DEPTH, ATTENTION_HEAD_COUNT = 3, 4
MOMENTUM, WEIGHT_DECAY = 0.95, 0.05
NEWTON_SCHULZ_COEFFICIENTS = 3.4445, -4.775, 2.0315
HEADS = [len(STRUCTURE_CLASSES), len(OBJECT_CLASSES), len(ZONE_CLASSES)]


def make_conv_block(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()
    )


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(make_conv_block(width, width), make_conv_block(width, width)[:2])

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(x + self.body(x))


class Attention(nn.Module):
    """Lets each part of a drawing see all the others, since a drawing has one style. It starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.before = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.after, narrow = nn.Linear(width, width), nn.Linear(3 * width, width)
        self.body = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.ReLU(), narrow)
        for weights in (*self.after.parameters(), *narrow.parameters()):
            nn.init.zeros_(weights)

    def forward(self, tokens: Tensor) -> Tensor:
        head_width = self.after.in_features // ATTENTION_HEAD_COUNT
        heads = self.before(tokens).reshape(tokens.shape[0], -1, 3 * ATTENTION_HEAD_COUNT, head_width).transpose(1, 2)
        query, key, value = heads.split(ATTENTION_HEAD_COUNT, 1)
        mixed = (query @ key.transpose(2, 3) * head_width**-0.5).softmax(-1) @ value
        tokens = tokens + self.after(mixed.transpose(1, 2).flatten(2))
        return cast(Tensor, tokens + self.body(tokens))


class Network(nn.Module):
    """A U-Net that works at half size. It takes ink from 0 to 1, in sides that divide by 32."""

    def __init__(self) -> None:
        super().__init__()
        steps = zip([1, *WIDTHS], WIDTHS, DEPTHS)
        self.down = nn.ModuleList(
            nn.Sequential(make_conv_block(a, b, 2, 5 if a == 1 else 3), *(Residual(b) for _ in range(n)))
            for a, b, n in steps
        )
        self.attention = nn.Sequential(*(Attention(WIDTHS[-1]) for _ in range(ATTENTION_DEPTH)))
        self.narrow = nn.ModuleList(make_conv_block(b, a, size=1) for a, b in itertools.pairwise(WIDTHS))
        self.up = nn.ModuleList(make_conv_block(a, a) if a == WIDTHS[0] else Residual(a) for a in WIDTHS[:-1])
        self.parts = nn.Conv2d(WIDTHS[0], HEADS[0] * 4, 1)
        self.contents = nn.Conv2d(WIDTHS[0], HEADS[1] + HEADS[2], 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        skips = []
        for down in self.down:
            x = down(x)
            skips.append(x)
        x = self.attention(x.flatten(2).transpose(1, 2)).transpose(1, 2).reshape(x.shape)
        for skip, narrow, up in reversed(list(zip(skips, self.narrow, self.up))):
            x = up(skip + F.interpolate(narrow(x), scale_factor=2.0))
        return F.pixel_shuffle(self.parts(x), 2), self.contents(x)


class Muon:
    """An optimizer for weight matrices that orthogonalizes their momentum, and so converges sooner than AdamW."""

    def __init__(self, kernels: Sequence[Tensor], learning_rate: Tensor) -> None:
        shapes = dict.fromkeys(kernel.shape for kernel in kernels)
        self.groups = [[kernel for kernel in kernels if kernel.shape == shape] for shape in shapes]
        self.momenta = [torch.zeros_like(torch.stack(group).flatten(2)) for group in self.groups]
        self.learning_rate = learning_rate

    @torch.no_grad()
    def step(self) -> None:
        for group, momentum in zip(self.groups, self.momenta):
            gradient = torch.stack([cast(Tensor, kernel.grad) for kernel in group]).flatten(2)
            update = gradient.lerp(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
            update = (update / (update.norm(dim=(1, 2), keepdim=True) + 1e-12)).bfloat16()
            a, b, c = NEWTON_SCHULZ_COEFFICIENTS
            for _ in range(5):
                gram = update @ update.mT
                update = update.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), update, beta=a)
            # This factor gives the update the root mean square of AdamW's.
            update = update.float() * 0.2 * max(update.shape[1:]) ** 0.5
            update = (update.view(-1, *group[0].shape) + WEIGHT_DECAY * torch.stack(group)) * self.learning_rate
            torch._foreach_sub_(group, list(update))


def capture_training_step(
    network: nn.Module, compute_loss: Callable[[], tuple[Tensor, Tensor]]
) -> Callable[[float], tuple[Tensor, Tensor]]:
    """Returns a function that runs one optimizer step at a learning rate, and returns the results of `compute_loss`.

    The step is a CUDA graph, because launching its kernels one by one takes longer than running them.
    """
    learning_rate = torch.zeros((), device="cuda")
    kernels = [weights for weights in network.parameters() if weights.shape[2:] == (3, 3) or weights.dim() == 2]
    others = [weights for weights in network.parameters() if all(weights is not kernel for kernel in kernels)]
    muon = Muon(kernels, learning_rate)
    adam = torch.optim.AdamW(others, learning_rate, weight_decay=WEIGHT_DECAY, fused=True, capturable=True)

    def run_step() -> tuple[Tensor, Tensor]:
        network.zero_grad()
        loss, metrics = compute_loss()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        muon.step()
        adam.step()
        return loss.detach(), metrics

    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            run_step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph, stream=stream):
        results = run_step()

    def replay_step(rate: float) -> tuple[Tensor, Tensor]:
        learning_rate.fill_(rate)
        graph.replay()
        return results

    return replay_step


def export_onnx(network: nn.Module, path: Path, size: int, outputs: list[str], dynamic_axes: dict[int, str]) -> None:
    """Writes ONNX with half-precision weights, which halves the file."""
    torch.onnx.export(
        network.cpu().eval(),
        torch.zeros(1, 1, size, size),
        path,
        input_names=["ink"],
        output_names=outputs,
        dynamic_axes={"ink": dynamic_axes},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    for weights in model.graph.initializer:
        name = weights.name
        weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half"))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
