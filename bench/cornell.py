#!/usr/bin/env python3
"""Compare Sconce's path tracer with Mitsuba 3's on a Cornell box. Needs `pip install mitsuba`."""

from __future__ import annotations

import argparse
import base64
import importlib
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIDE = 96
BOUNCES = 8
BLOCK = 12

Image = NDArray[np.float64]


def gltf_of(mitsuba: Any, description: dict[str, Any]) -> dict[str, Any]:
    """Mitsuba's own box as glTF. Without a specular lobe, glTF's material is Lambertian too."""
    data, accessors, views, primitives, materials = bytearray(), [], [], [], []
    for shape in description.values():
        if not isinstance(shape, dict) or shape["type"] not in ("rectangle", "cube"):
            continue
        # A rectangle is the top of a cube that has been flattened onto z = 0.
        cube = mitsuba.load_dict({"type": "cube"})
        vertices = np.array(cube.vertex_positions_buffer()).reshape(-1, 3)
        corners = vertices[np.array(cube.faces_buffer()).reshape(-1, 3)]
        if shape["type"] == "rectangle":
            corners = corners[(corners[:, :, 2] > 0).all(axis=1)] * [1, 1, 0]
        matrix = np.array(shape["to_world"].matrix).reshape(4, 4)
        points = (corners.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]).astype("<f4")
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": points.nbytes})
        data += points.tobytes()
        bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
        accessor = {"componentType": 5126, "type": "VEC3", "count": len(points)}
        accessors.append({"bufferView": len(views) - 1} | accessor | bounds)
        primitives.append({"attributes": {"POSITION": len(views) - 1}, "material": len(views) - 1})

        color = description[shape["bsdf"]["id"]]["reflectance"]["value"]
        glow = np.array(shape["emitter"]["radiance"]["value"] if "emitter" in shape else [0.0] * 3)
        strength = max(float(glow.max()), 1.0)
        materials.append(
            {
                "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0},
                "emissiveFactor": (glow / strength).tolist(),
                "extensions": {
                    "KHR_materials_specular": {"specularFactor": 0},
                    "KHR_materials_emissive_strength": {"emissiveStrength": strength},
                },
            }
        )
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": primitives}],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }


def blocks(image: Image) -> Image:
    across = SIDE // BLOCK
    means: Image = image[:, :, :3].reshape(across, BLOCK, across, BLOCK, 3).mean(axis=(1, 3))
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sconce", type=Path, help="the program")
    parser.add_argument("--samples", type=int, default=512)
    args = parser.parse_args()

    mitsuba = importlib.import_module("mitsuba")
    mitsuba.set_variant("scalar_rgb")
    description = mitsuba.cornell_box()
    description["sensor"]["film"] |= {"width": SIDE, "height": SIDE, "rfilter": {"type": "box"}}
    # Mitsuba counts the camera's ray and the light's.
    description["integrator"]["max_depth"] = BOUNCES + 2
    theirs = blocks(np.array(mitsuba.render(mitsuba.load_dict(description), spp=args.samples)))

    with tempfile.TemporaryDirectory() as folder:
        scene, picture = Path(folder, "box.gltf"), Path(folder, "box.exr")
        scene.write_text(json.dumps(gltf_of(mitsuba, description)))
        command = [args.sconce, "render", scene, "-o", picture, "--size", f"{SIDE}x{SIDE}"]
        command += ["--eye", "0,0,3.9", "--target", "0,0,0", "--fov", description["sensor"]["fov"]]
        command += ["--env", "none", "--reference", args.samples]
        command += ["--set", f"reference.bounces={BOUNCES}"]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        ours = blocks(np.array(mitsuba.Bitmap(str(picture))))

    whole = np.abs(ours.mean(axis=(0, 1)) / theirs.mean(axis=(0, 1)) - 1).max()
    by_block = np.abs(ours.sum(axis=2) / theirs.sum(axis=2) - 1)
    print(f"whole picture {whole:.2%}; blocks {by_block.mean():.2%}, at most {by_block.max():.2%}")
    raise SystemExit(int(whole > 0.02 or by_block.mean() > 0.02))


if __name__ == "__main__":
    main()
