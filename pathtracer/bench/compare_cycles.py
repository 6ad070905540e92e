"""Compares Alcove's photographs with Blender's Cycles, on the same scenes and the same cores.

    pip install bpy OpenEXR
    cargo build --release --workspace --bin alcove --example render_photo
    python pathtracer/bench/compare_cycles.py OUTPUT_DIRECTORY HOME.alcove:ROOM:HOUR...

Cycles reads each scene from `alcove export --with-camera`. The frame is 1280 x 720.

Time: the CPU seconds of one whole frame, with Alcove's run directly after that of Cycles. Alcove's is its whole
process. That of Cycles leaves out starting Blender and the import.

Error: each renderer's PSNR against its own picture of 8 times the samples and another seed, after one common tone
curve. It is measured on the timed frames, in one crop of each quadrant, at a random position that the scene's name and
--crop-seed determine. --whole-frames measures it everywhere, which takes about 60 CPU minutes a scene.

Brightness: the mean of each ninth of Alcove's frame, before tone mapping, against that of Cycles's frame before its
denoiser. A ninth of that is the mean of 1.6 million unbiased samples.

Pictures of Cycles are kept in OUTPUT_DIRECTORY with their times, and reused. Delete them when a scene changes, or to
time both renderers under the same load.
"""

import argparse
import logging
import os
import random
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from cycles_renderer import REFERENCE_SEED, Crop, CyclesResult, Picture, load_scene, render_cycles, save_png

FRAME = Crop(0, 0, 1280, 720)
CROP_SIZE = 64
# A denoiser lacks neighbors at the edge of a crop, so this many pixels there are not compared.
CROP_MARGIN = 8
OVERVIEW_WIDTH = 320
CYCLES_SAMPLES = 16
LUMINANCE_WEIGHTS = np.array([0.2126, 0.7152, 0.0722], dtype=np.float32)
# The value to which the tone curve's exposure brings the median luminance.
MEDIAN_EXPOSURE = 0.5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("scenes", nargs="+", metavar="HOME.alcove:ROOM:HOUR")
    parser.add_argument("--build-directory", type=Path, default=Path("target/release"))
    parser.add_argument("--samples", type=int, default=8, help="Alcove's samples; 8 is its default quality")
    parser.add_argument("--reference-factor", type=int, default=8, help="a reference's samples, as a multiple")
    parser.add_argument("--crop-seed", type=int, default=0, help="chooses other crops")
    parser.add_argument("--whole-frames", action="store_true", help="measure the error on the whole frame")
    parser.add_argument("--overview-only", action="store_true", help="compare only 320 x 180 pictures")
    return parser.parse_args()


def export_scene(arguments: argparse.Namespace, scene: str, path: Path) -> None:
    home, room, hour = scene.rsplit(":", 2)
    with tempfile.TemporaryDirectory() as data_directory:
        command = [str(arguments.build_directory / "alcove"), "--data", data_directory]
        subprocess.run([*command, "import", home], check=True, capture_output=True)
        options = ["--format", "glb", "--with-camera", "--room", room, "--time", hour, "-o", str(path)]
        subprocess.run([*command, "export", *options], check=True)


def choose_crops(seed: str) -> list[Crop]:
    """Returns one crop at a uniformly random position in each quadrant of the frame."""
    generator, width, height = random.Random(seed), FRAME.width // 2, FRAME.height // 2
    return [
        Crop(
            left + generator.randint(0, width - CROP_SIZE),
            top + generator.randint(0, height - CROP_SIZE),
            CROP_SIZE,
            CROP_SIZE,
        )
        for top in (0, height)
        for left in (0, width)
    ]


class SceneComparison:
    """Renders one scene with both renderers."""

    def __init__(self, arguments: argparse.Namespace, scene: str) -> None:
        self.arguments, self.scene = arguments, scene
        self.name = Path(scene).name.replace(".alcove", "").replace(":", "-")
        self.prefix = f"{arguments.output_directory / self.name}"
        self.is_model_loaded = False

    def load_model(self) -> None:
        path = Path(f"{self.prefix}.glb")
        if not path.exists():
            export_scene(self.arguments, self.scene, path)
        load_scene(path)
        self.is_model_loaded = True

    def render_alcove(self, width: int, samples: int, seed: int = 0, crop: Crop | None = None) -> tuple[Picture, float]:
        with tempfile.TemporaryDirectory() as directory:
            path, program = Path(directory) / "radiance.f32", self.arguments.build_directory / "examples/render_photo"
            environment = {**os.environ, "SEED": str(seed), "CROP": ",".join(map(str, crop or ()))}
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run([program, path, str(width), str(samples), self.scene], check=True, env=environment)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            return np.fromfile(path, dtype="<f4").reshape(-1, crop.width if crop else width, 3), seconds

    def render_cycles(self, width: int, samples: int, seed: int = 0, crop: Crop | None = None) -> CyclesResult:
        path = Path(f"{self.prefix}-cycles-{'-'.join(map(str, (width, samples, seed, *(crop or ()))))}.npz")
        if not path.exists():
            if not self.is_model_loaded:
                self.load_model()
            np.savez(path, **render_cycles(width, samples, seed, crop)._asdict())
        stored = np.load(path)
        return CyclesResult(stored["picture"], stored["noisy_picture"], float(stored["cpu_seconds"]))

    def compare_overviews(self) -> str:
        picture, _ = self.render_alcove(OVERVIEW_WIDTH, self.arguments.samples)
        cycles = self.render_cycles(OVERVIEW_WIDTH, CYCLES_SAMPLES)
        sheet = np.hstack([picture, cycles.picture])
        save_png(apply_tone_curve(sheet, compute_exposure(cycles.picture)), Path(f"{self.prefix}-overview.png"))
        return f"| {self.name} | | | | | | | {describe_brightness(picture, cycles.noisy_picture)} |"

    def measure_errors(self, frame: Picture, cycles_frame: Picture, exposure: float) -> Picture:
        """Returns the mean squared errors of Alcove and of Cycles, in one row for each crop."""
        samples, factor = self.arguments.samples, self.arguments.reference_factor
        crops = [FRAME] if self.arguments.whole_frames else choose_crops(f"{self.name} {self.arguments.crop_seed}")
        errors, sheet_rows = [], []
        for crop in crops:
            reference, _ = self.render_alcove(FRAME.width, samples * factor, REFERENCE_SEED, crop)
            cycles_reference = self.render_cycles(FRAME.width, CYCLES_SAMPLES * factor, REFERENCE_SEED, crop).picture
            area = np.s_[crop.top : crop.top + crop.height, crop.left : crop.left + crop.width]
            pictures = (frame[area], reference, cycles_frame[area], cycles_reference)
            tones = [apply_tone_curve(picture, exposure) for picture in pictures]
            errors.append([compute_mean_squared_error(*tones[:2]), compute_mean_squared_error(*tones[2:])])
            sheet_rows.append(np.hstack(tones))
        save_png(np.vstack(sheet_rows), Path(f"{self.prefix}-error.png"))
        return np.array(errors)

    def compare_frames(self) -> str:
        cycles = self.render_cycles(FRAME.width, CYCLES_SAMPLES)
        frame, seconds = self.render_alcove(FRAME.width, self.arguments.samples)
        exposure = compute_exposure(cycles.picture)
        save_png(apply_tone_curve(np.vstack([frame, cycles.picture]), exposure), Path(f"{self.prefix}-frames.png"))
        errors = self.measure_errors(frame, cycles.picture, exposure)
        psnr, cycles_psnr = -10 * np.log10(errors.mean(axis=0))
        return (
            f"| {self.name} | {seconds:.1f} s | {cycles.cpu_seconds:.0f} s | {seconds / cycles.cpu_seconds:.2f} "
            f"| {psnr:.1f} dB | {cycles_psnr:.1f} dB | {np.sum(errors[:, 0] <= errors[:, 1])} of {len(errors)} "
            f"| {describe_brightness(frame, cycles.noisy_picture)} |"
        )


def compute_exposure(picture: Picture) -> float:
    return MEDIAN_EXPOSURE / float(np.median(picture @ LUMINANCE_WEIGHTS))


def apply_tone_curve(picture: Picture, exposure: float) -> Picture:
    exposed = np.maximum(picture, 0) * exposure
    return (exposed / (1 + exposed)) ** (1 / 2.2)


def compute_mean_squared_error(picture: Picture, reference: Picture) -> float:
    return float(np.mean((picture - reference)[CROP_MARGIN:-CROP_MARGIN, CROP_MARGIN:-CROP_MARGIN] ** 2))


def compute_ninth_means(picture: Picture) -> Picture:
    rows = np.array_split(picture @ LUMINANCE_WEIGHTS, 3)
    return np.array([ninth.mean() for row in rows for ninth in np.array_split(row, 3, axis=1)])


def describe_brightness(picture: Picture, cycles_picture: Picture) -> str:
    differences = compute_ninth_means(picture) / compute_ninth_means(cycles_picture) - 1
    return f"{differences.min():+.1%} to {differences.max():+.1%}"


def main() -> None:
    arguments = parse_arguments()
    # Blender's importer logs every node.
    logging.disable(logging.INFO)
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    print(
        "| Scene | Alcove | Cycles | Ratio | Alcove's PSNR | Cycles's PSNR | Crops won | Brightness of ninths |",
        flush=True,
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|", flush=True)
    for scene in arguments.scenes:
        comparison = SceneComparison(arguments, scene)
        print(comparison.compare_overviews() if arguments.overview_only else comparison.compare_frames(), flush=True)


if __name__ == "__main__":
    main()
