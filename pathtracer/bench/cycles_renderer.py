"""Renders a GLB of `alcove export --with-camera` with Blender's Cycles."""

import json
import struct
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
import OpenEXR
from numpy.typing import NDArray

Picture = NDArray[np.floating[Any]]

REFERENCE_SEED = 1


class Crop(NamedTuple):
    """A rectangle of pixels, from the top left of the frame."""

    left: int
    top: int
    width: int
    height: int


class CyclesResult(NamedTuple):
    picture: Picture
    # The same samples before the denoiser, which loses energy. Means of it are unbiased.
    noisy_picture: Picture
    cpu_seconds: float


def read_gltf_json(path: Path) -> Any:
    content = path.read_bytes()
    (length,) = struct.unpack_from("<I", content, 12)
    return json.loads(content[20 : 20 + length])


def add_translucency(material: Any, extension: Any) -> None:
    """Blender's importer ignores KHR_materials_diffuse_transmission. A ray sees one of two back-to-back sheets."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    principled = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    for link in list(principled.inputs["Alpha"].links):
        links.remove(link)
    principled.inputs["Alpha"].default_value = 1.0
    color, translucent = principled.inputs["Base Color"], nodes.new("ShaderNodeBsdfTranslucent")
    translucent.inputs["Color"].default_value = color.default_value
    for link in color.links:
        links.new(link.from_socket, translucent.inputs["Color"])

    def mix_shaders(first: Any, second: Any, fraction: float) -> Any:
        node = nodes.new("ShaderNodeMixShader")
        node.inputs[0].default_value = fraction
        links.new(first.outputs[0], node.inputs[1])
        links.new(second.outputs[0], node.inputs[2])
        return node

    transparent = nodes.new("ShaderNodeBsdfTransparent")
    scattering = mix_shaders(principled, translucent, extension["diffuseTransmissionFactor"])
    sheet = mix_shaders(mix_shaders(scattering, transparent, extension["extras"]["transmission"]), transparent, 0.0)
    links.new(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], sheet.inputs[0])
    links.new(sheet.outputs[0], next(node for node in nodes if node.type == "OUTPUT_MATERIAL").inputs["Surface"])


def load_scene(path: Path) -> None:
    """Keeps the defaults of Cycles, except that indirect light is not clamped, which would lose energy."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    document, scene = read_gltf_json(path), bpy.context.scene
    for material in document["materials"]:
        extension = material.get("extensions", {}).get("KHR_materials_diffuse_transmission")
        if extension and material["name"] in bpy.data.materials:
            add_translucency(bpy.data.materials[material["name"]], extension)
    for light in (item for item in scene.objects if item.type == "LIGHT"):
        if light.data.type == "SUN":
            light.data.angle = 2 * light["radius"]
        else:
            light.data.shadow_soft_size = light["radius"]
    scene.camera = next(item for item in scene.objects if item.type == "CAMERA")
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = [*scene.camera["sky_radiance"], 1.0]
    scene.render.engine = "CYCLES"
    scene.render.image_settings.media_type = "MULTI_LAYER_IMAGE"
    scene.cycles.sample_clamp_indirect = 0


def render_cycles(width: int, samples: int, seed: int = 0, crop: Crop | None = None) -> CyclesResult:
    """Returns the loaded scene's radiance in a 16:9 frame of `width`, or in `crop` of it."""
    scene, height = bpy.context.scene, width * 9 // 16
    render = scene.render
    render.resolution_x, render.resolution_y = width, height
    crop = crop or Crop(0, 0, width, height)
    render.use_border = render.use_crop_to_border = crop.width < width
    # Blender truncates a border to whole pixels, and measures it from the bottom.
    bottom = height - crop.top - crop.height
    render.border_min_x, render.border_max_x = ((x + 0.25) / width for x in (crop.left, crop.left + crop.width))
    render.border_min_y, render.border_max_y = ((y + 0.25) / height for y in (bottom, bottom + crop.height))
    scene.cycles.samples, scene.cycles.seed = samples, seed
    # Adaptive sampling would stop the reference early.
    scene.cycles.use_adaptive_sampling = seed != REFERENCE_SEED
    with tempfile.TemporaryDirectory() as directory:
        render.filepath = str(Path(directory) / "radiance.exr")
        start = time.process_time()
        bpy.ops.render.render(write_still=True)
        seconds = time.process_time() - start
        passes = {
            part.name(): part.channels[part.name()].pixels[..., :3] for part in OpenEXR.File(render.filepath).parts
        }
    return CyclesResult(passes["ViewLayer.Combined"], passes["ViewLayer.Noisy Image"], seconds)


def save_png(picture: Picture, path: Path) -> None:
    height, width, _ = picture.shape
    image = bpy.data.images.new("Comparison", width, height)
    image.pixels = np.dstack([picture[::-1], np.ones((height, width))]).ravel()
    image.save(filepath=str(path))
