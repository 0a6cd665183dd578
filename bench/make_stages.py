#!/usr/bin/env python3
"""Writes four scenes that share a floor, a sun and a camera, to time animation, blending and uploads.

bare.glb     nothing else
crowd.glb    200 characters of 10,000 triangles and 50 joints, each with a motion of its own, all in view
layers.glb   four lit, blended sheets that each fill the view
gallery.glb  24 pictures of 1024 to 8192 texels a side, 1.2 GB once decoded
"""

import argparse
import json
import math
import struct
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

COLUMNS, ROWS, JOINTS = 20, 10, 50
RINGS, SEGMENTS, HEIGHT_M, KEYS = 100, 50, 1.8, 31
COMPONENTS = {"float32": 5126, "uint16": 5123}
PICTURE_SIDES = [1024] * 4 + [2048] * 10 + [4096] * 8 + [8192] * 2
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def about_x(angle: float) -> list[float]:
    return [math.sin(angle / 2), 0, 0, math.cos(angle / 2)]


class Stage:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.data = bytearray()
        self.roots: list[int] = []
        self.place(mesh=self.sheet(40, [0.6, 0.6, 0.55, 1]), rotation=about_x(-math.pi / 2))
        self.place(extensions={"KHR_lights_punctual": {"light": 0}}, rotation=[-0.46, 0.2, 0.1, 0.8593])
        lens = self.add("cameras", {"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}})
        self.camera = self.place(camera=lens, translation=[0, 12, 15], rotation=about_x(-0.68))

    def add(self, kind: str, entry: dict[str, Any]) -> int:
        self.lists[kind].append(entry)
        return len(self.lists[kind]) - 1

    def place(self, **node: Any) -> int:
        self.roots.append(self.add("nodes", node))
        return self.roots[-1]

    def view(self, data: bytes) -> int:
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return view

    def accessor(self, values: NDArray[Any], width: int, kind: str = "float32") -> int:
        rows = values.astype(kind).reshape(-1, width)
        view = self.view(rows.tobytes())
        layout = {"bufferView": view, "componentType": COMPONENTS[kind], "type": TYPES[width], "count": len(rows)}
        return self.add("accessors", {**layout, "min": rows.min(0).tolist(), "max": rows.max(0).tolist()})

    def mesh(self, attributes: dict[str, int], indices: NDArray[Any], color: list[float]) -> int:
        surface = {"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.5}
        mode = "BLEND" if color[3] < 1 else "OPAQUE"
        material = self.add("materials", {"pbrMetallicRoughness": surface, "alphaMode": mode})
        primitive = {"attributes": attributes, "indices": self.accessor(indices, 1, "uint16"), "material": material}
        return self.add("meshes", {"primitives": [primitive]})

    def sheet(self, half: float, color: list[float]) -> int:
        corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * half
        uvs = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])
        attributes = {"POSITION": self.accessor(corners, 3), "TEXCOORD_0": self.accessor(uvs, 2)}
        return self.mesh(attributes, np.array([0, 1, 2, 0, 2, 3]), color)

    def save(self, path: Path) -> None:
        lights = {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 3}]}}
        document = {
            "asset": {"version": "2.0"},
            "extensionsUsed": list(lights),
            "extensions": lights,
            "scenes": [{"nodes": self.roots}],
            "buffers": [{"byteLength": len(self.data)}],
            **self.lists,
        }
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0")
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.data)) + chunks + self.data)


def body(stage: Stage) -> int:
    """A ribbed tube whose vertices each follow four joints of a chain."""
    up, turn = np.meshgrid(np.linspace(0, 1, RINGS + 1), np.arange(SEGMENTS) * math.tau / SEGMENTS, indexing="ij")
    outward = np.stack([np.sin(turn), 0 * up, np.cos(turn)], -1)
    radius = 0.01 + 0.25 * np.sqrt(np.abs(np.sin(up * math.pi))) * (1 + 0.2 * np.sin(up * 25))
    along = (up * (JOINTS - 1))[..., None]
    joints = np.clip(np.floor(along) - 1, 0, JOINTS - 4) + np.arange(4)
    weights = np.exp(-((joints - along) ** 2) / 2)
    attributes = {
        "POSITION": stage.accessor(outward * radius[..., None] + up[..., None] * [0, HEIGHT_M, 0], 3),
        "NORMAL": stage.accessor(outward, 3),
        "JOINTS_0": stage.accessor(joints, 4, "uint16"),
        "WEIGHTS_0": stage.accessor(weights / weights.sum(-1, keepdims=True), 4),
    }
    here = np.arange(RINGS * SEGMENTS).reshape(RINGS, SEGMENTS)
    beside = np.roll(here, -1, 1)
    indices = np.stack([here, beside, beside + SEGMENTS, here, beside + SEGMENTS, here + SEGMENTS], -1)
    return stage.mesh(attributes, indices, [0.8, 0.3, 0.15, 1])


def crowd() -> Stage:
    stage, step = Stage(), HEIGHT_M / (JOINTS - 1)
    mesh, seconds = body(stage), np.linspace(0, 2, KEYS)
    unbind = np.tile(np.eye(4), (JOINTS, 1, 1))
    unbind[:, 3, 1] = -step * np.arange(JOINTS)
    unbind_accessor, times = stage.accessor(unbind, 16), stage.accessor(seconds, 1)
    samplers: list[dict[str, Any]] = []
    channels: list[dict[str, Any]] = []
    for index in range(COLUMNS * ROWS):
        feet = [(index % COLUMNS - 9.5) * 0.95, 0, (index // COLUMNS - 5.5) * 1.2]
        first = stage.place(translation=feet)
        for joint in range(first, first + JOINTS):
            if joint > first:
                stage.lists["nodes"][-1]["children"] = [joint]
                stage.add("nodes", {"translation": [0, step, 0]})
            half = 0.025 * np.sin(seconds * math.pi + index * 2.4 + (joint - first) * 0.2)
            turns = np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], -1)
            channels.append({"sampler": len(samplers), "target": {"node": joint, "path": "rotation"}})
            samplers.append({"input": times, "output": stage.accessor(turns, 4)})
        skin = {"joints": list(range(first, first + JOINTS)), "inverseBindMatrices": unbind_accessor}
        stage.place(mesh=mesh, skin=stage.add("skins", skin))
    stage.add("animations", {"name": "Sway", "samplers": samplers, "channels": channels})
    return stage


def layers() -> Stage:
    stage = Stage()
    colors = [[0.9, 0.2, 0.2, 0.3], [0.2, 0.9, 0.2, 0.3], [0.2, 0.2, 0.9, 0.3], [0.9, 0.9, 0.2, 0.3]]
    stage.lists["nodes"][stage.camera]["children"] = [
        stage.add("nodes", {"mesh": stage.sheet(away, color), "translation": [0, 0, -away]})
        for away, color in enumerate(colors, 2)
    ]
    return stage


def png(side: int, seed: int) -> bytes:
    """Red rises to the right and green downwards, under blue stripes that differ with the seed."""
    ramp = (np.arange(side) * 256 // side).astype("uint8")
    rows = np.zeros((side, 1 + 3 * side), "uint8")
    rows[:, 1::3], rows[:, 2::3], rows[:, 3::3] = ramp, ramp[:, None], ramp[:, None] * np.uint8(seed)
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows.data), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def gallery() -> Stage:
    stage = Stage()
    for index, side in enumerate(PICTURE_SIDES):
        feet = [(index % 6 - 2.5) * 3.2, 1.5, (index // 6 - 1.8) * 3.6]
        stage.place(mesh=stage.sheet(1.5, [1, 1, 1, 1]), translation=feet, rotation=about_x(-0.68))
        image = stage.add("images", {"mimeType": "image/png", "bufferView": stage.view(png(side, index))})
        texture = {"index": stage.add("textures", {"source": image})}
        stage.lists["materials"][-1]["pbrMetallicRoughness"]["baseColorTexture"] = texture
    return stage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, stage in [("bare", Stage()), ("crowd", crowd()), ("layers", layers()), ("gallery", gallery())]:
        stage.save(folder / f"{name}.glb")


if __name__ == "__main__":
    main()
