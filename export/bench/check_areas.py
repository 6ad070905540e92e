"""Compares Alcove's floor, ceiling and wall areas with a calculation by Shapely and sampling.

Usage: check_areas.py ALCOVE OUTLINE... It needs numpy and shapely.

Each home is imported, and up to three of its rooms get sloped ceilings. The expected areas come from the exported
Outline alone, in centimeters. The exit status is 1 if a room's surface differs by more than `TOLERANCE`.
"""

import csv
import io
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry import LineString, Polygon

Record = dict[str, Any]
Floats = NDArray[np.float64]
# A footprint, and the heights of its bottom and its top.
FittedUnit = tuple[Polygon, float, float]

TOLERANCE = 0.005
# The spreadsheet rounds to 0.01 m².
ROUNDING_M2 = 0.005
MAX_WALL_GAP_CM = 10
MAX_CEILING_GAP_CM = 5
MAX_OPENING_DEPTH_CM = 45
WALL_STEP_CM = 0.5
CEILING_STEP_CM = 1.3
MASONRY_TYPES = {"column", "shaft"}
CABINET_TYPES = {"kitchen", "kitchen_sink", "hob", "oven", "tall_cabinet", "wall_cabinet", "built_in_wardrobe"}
FITTED_TYPES = MASONRY_TYPES | CABINET_TYPES | {"dishwasher", "bathtub", "shower"}
SLOPED_ROOM_TYPES = {"bedroom", "living_dining", "living", "bathroom"}


def sample_ceiling(room: Record, points: Floats) -> tuple[Floats, Floats]:
    """The ceiling's height at each point, and the ratio of its area to the floor's."""
    heights, ratios = np.full(len(points), room["ceiling"], float), np.ones(len(points))
    for slope in room.get("slopes", []):
        low, high, rise = np.array(slope["low"]), np.array(slope["high"]), room["ceiling"] - slope["knee"]
        run = np.linalg.norm(high - low)
        fractions = (points - low) @ (high - low) / run**2
        slope_heights = slope["knee"] + rise * np.clip(fractions, 0, 1)
        is_lower = slope_heights < heights
        ratios[is_lower] = np.where(fractions[is_lower] > 0, np.hypot(1, rise / run), 1)
        heights[is_lower] = slope_heights[is_lower]
    return heights, ratios


def union_polygons(records: list[Record]) -> Polygon:
    return shapely.union_all([Polygon(), *(Polygon(record["polygon"]).buffer(0) for record in records)])


def is_open_shelf(fixture: Record, fixtures: list[Record]) -> bool:
    modules = [it for it in fixtures if it.get("module", {}).get("above") == "shelves"]
    below = union_polygons([it for it in modules if it.get("run") == fixture.get("run")])
    return fixture["type"] == "wall_cabinet" and below.buffer(1).contains(Polygon(fixture["polygon"]).centroid)


def list_fitted_units(fixtures: list[Record]) -> list[FittedUnit]:
    units = []
    for fixture in fixtures:
        module, corners = fixture.get("module", {}), np.array(fixture["polygon"])
        is_fitted = fixture["type"] in FITTED_TYPES or module
        if not is_fitted or module.get("kind") == "gap" or is_open_shelf(fixture, fixtures):
            continue
        # The floor continues under a worktop's overhang, which is at the back: the first two corners.
        depth = corners[-1] - corners[0]
        corners[:2] += depth / np.linalg.norm(depth) * module.get("overhang", 0)
        top = 0 if fixture["type"] == "shower" else fixture["top"]
        units.append((Polygon(corners).buffer(0), fixture.get("bottom", 0), top))
    return units


def measure_ceiling(outline: Record, room: Record, floor: Polygon, units: list[FittedUnit]) -> float:
    stairs = union_polygons([it for it in outline["fixtures"] if it["type"] == "stairs"])
    hidden = [footprint for footprint, _, top in units if top + MAX_CEILING_GAP_CM >= room["ceiling"]]
    ceiling = floor.difference(shapely.union_all([stairs, *hidden]))
    if not room.get("slopes"):
        return ceiling.area
    x_min, y_min, x_max, y_max = ceiling.bounds
    axes = [
        np.arange(low + CEILING_STEP_CM / 2, high, CEILING_STEP_CM) for low, high in [(x_min, x_max), (y_min, y_max)]
    ]
    grid = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)
    return ceiling.area * sample_ceiling(room, grid[shapely.contains_xy(ceiling, *grid.T)])[1].mean()


def measure_walls(outline: Record, room: Record, floor: Polygon, units: list[FittedUnit]) -> float:
    columns = union_polygons([it for it in outline["fixtures"] if it["type"] in MASONRY_TYPES])
    railings = union_polygons(outline["railings"])
    shell = Polygon(
        floor.exterior, [hole for hole in floor.interiors if not columns.buffer(0.2).contains(Polygon(hole))]
    )
    interior, area = shell.difference(columns), 0.0
    parts = [shapely.geometry.polygon.orient(part) for part in shapely.get_parts(interior) if part.area > 20]
    for edge in (np.array(it) for ring in shapely.get_rings(parts) for it in pairwise(ring.coords)):
        length = float(np.linalg.norm(edge[1] - edge[0]))
        if length < 0.05:
            continue
        count, direction = max(1, int(length / WALL_STEP_CM)), (edge[1] - edge[0]) / length
        inward = np.array([-direction[1], direction[0]])
        samples = edge[0] + np.outer((np.arange(count) + 0.5) / count * length, direction)
        points = shapely.points(samples)
        is_wall = ~shapely.contains_xy(railings, *(samples - inward * 0.6).T)
        for segment in (np.array(boundary["segment"]) for boundary in outline["open_boundaries"]):
            if abs((segment[1] - segment[0]) @ inward) < 0.05 * LineString(segment).length:
                is_wall &= shapely.distance(points, LineString(segment)) > 0.3
        if not columns.is_empty:
            # A column's face that is close to a wall cannot be reached.
            is_on_shell = (shapely.distance(points, columns) > 0.05) | (shapely.distance(points, shell.boundary) < 0.05)
            is_wall &= is_on_shell | shapely.contains_xy(shell, *(samples + inward * MAX_WALL_GAP_CM).T)
        covers = []
        for opening in outline["doors"] + outline["windows"]:
            start, end = np.array(opening["segment"])
            width, center = np.linalg.norm(end - start), (start + end) / 2
            depth, offsets = (edge[0] - center) @ inward, (samples - start) @ (end - start) / width
            is_parallel = abs((end - start) @ inward) < 0.1 * width
            is_behind = is_parallel and -0.2 <= depth < MAX_OPENING_DEPTH_CM
            if is_behind and not interior.buffer(-0.3).intersects(LineString([center, center + inward * depth])):
                covers.append(((offsets > 0) & (offsets < width), opening.get("sill", 0), opening["top"]))
        near_units = [unit for unit in units if unit[0].distance(LineString(edge)) <= MAX_WALL_GAP_CM]
        if near_units:
            rays = shapely.linestrings(np.stack([samples + inward * 0.1, samples + inward * MAX_WALL_GAP_CM], 1))
            covers += [(shapely.intersects(rays, footprint), bottom, top) for footprint, bottom, top in near_units]
        ceiling_heights = sample_ceiling(room, samples)[0]
        levels = sorted({0, np.inf, *(height for cover in covers for height in cover[1:])})
        for low, high in pairwise(levels):
            is_exposed = is_wall.copy()
            for is_covered, bottom, top in covers:
                is_exposed &= ~(is_covered & (bottom <= low and high <= top))
            area += (np.clip(ceiling_heights, low, high) - low)[is_exposed].sum() * length / count
    return area


def measure_room(outline: Record, room: Record, units: list[FittedUnit]) -> dict[str, float]:
    floor = Polygon(room["polygon"], room.get("holes") or []).buffer(0)
    areas = {"floor": floor.difference(shapely.union_all([Polygon(), *(it[0] for it in units if it[1] == 0)])).area}
    if room["type"] != "balcony":
        areas["ceiling"] = measure_ceiling(outline, room, floor, units)
        areas["walls"] = measure_walls(outline, room, floor, units)
    return {surface: area / 1e4 for surface, area in areas.items()}


def export_sloped_home(executable: str, path: Path) -> tuple[Record, dict[tuple[str, str], float]]:
    """The Outline, and Alcove's area for each room name and surface."""
    with tempfile.TemporaryDirectory() as data_directory:

        def run_command(*arguments: str) -> str:
            command = [executable, *arguments, "--home", "Checked", "--data", data_directory]
            return subprocess.run(command, capture_output=True, text=True, check=True).stdout

        run_command("import", str(path))
        rooms, generator = json.loads(run_command("export", "--format", "outline"))["rooms"], random.Random(path.stem)
        for room in [room for room in rooms if room["type"] in SLOPED_ROOM_TYPES][:3]:
            walls = generator.sample(["north", "east", "south", "west"], generator.randint(1, 2))
            slopes = [
                {"wall": wall, "knee_cm": generator.randint(70, 190), "run_cm": generator.randint(80, 260)}
                for wall in walls
            ]
            try:
                run_command("call", "update_room", json.dumps({"room": room["id"], "slopes": slopes}), "--yes")
            except subprocess.CalledProcessError:
                # The room has no such wall, and stays flat.
                continue
        areas: dict[tuple[str, str], float] = defaultdict(float)
        for row in csv.reader(io.StringIO(run_command("export", "--format", "quantities"))):
            if row[0] == "By room" and row[5] == "m²":
                areas[row[1], {"Ceiling": "ceiling", "Wall": "walls"}.get(row[3].split()[0], "floor")] += float(row[4])
        return json.loads(run_command("export", "--format", "outline")), areas


def main() -> int:
    errors: dict[str, list[float]] = defaultdict(list)
    sloped_count = 0
    for path in map(Path, sys.argv[2:]):
        outline, actual_areas = export_sloped_home(sys.argv[1], path)
        units = list_fitted_units(outline["fixtures"])
        for room in (room for room in outline["rooms"] if room["type"] != "shaft"):
            sloped_count += bool(room.get("slopes"))
            for surface, expected in measure_room(outline, room, units).items():
                actual = actual_areas[room["name"], surface]
                errors[surface].append(max(abs(actual - expected) - ROUNDING_M2, 0) / max(expected, ROUNDING_M2))
                if errors[surface][-1] > TOLERANCE:
                    print(f"{path.name}: {room['id']} {surface} is {actual:.2f} m²; expected {expected:.2f} m²")
    print(f"{len(sys.argv) - 2} homes, {sloped_count} sloped rooms")
    for surface, values in errors.items():
        print(f"{surface}: {len(values)} rooms, largest difference {max(values):.3%}")
    return int(any(max(values) > TOLERANCE for values in errors.values()))


if __name__ == "__main__":
    sys.exit(main())
