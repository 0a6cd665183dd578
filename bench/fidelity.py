#!/usr/bin/env python3
"""Measures Sconce's FLIP distance to the Khronos Render Fidelity pictures, beside Filament's.

Prints a Markdown table. docs/materials.md gives the method.
"""

import argparse
import json
import math
import statistics
import subprocess
from pathlib import Path
from typing import Any

from PIL import Image

REFERENCES = ["gltf-sample-viewer", "blender-cycles"]
BACKDROP = (128, 128, 128, 255)
SETTINGS = [
    "aa.mode=ssaa",
    "exposure.mode=manual",
    "grade.dither=false",
    "shadows.enabled=false",
    "tonemap.curve=aces",
]
# The web viewers divide by 0.6 before their ACES curve.
EXPOSURE_EV = -math.log2(0.6)


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def camera_options(scenario: dict[str, Any]) -> list[str]:
    orbit = scenario["orbit"]
    theta, phi = math.radians(orbit["theta"]), math.radians(orbit["phi"])
    away = [math.sin(phi) * math.sin(theta), math.cos(phi), math.sin(phi) * math.cos(theta)]
    target = [scenario["target"][axis] for axis in "xyz"]
    eye = [at + step * orbit["radius"] for at, step in zip(target, away, strict=True)]
    return [
        f"--eye={','.join(map(str, eye))}",
        f"--target={','.join(map(str, target))}",
        f"--fov={scenario['verticalFoV']}",
    ]


def flattened(source: Path, target: Path) -> Path:
    """Puts a picture on grey, since renderers leave different colours where alpha is zero."""
    picture = Image.open(source).convert("RGBA")
    Image.alpha_composite(Image.new("RGBA", picture.size, BACKDROP), picture).convert("RGB").save(target)
    return target


def measure(args: argparse.Namespace, scenario: dict[str, Any]) -> list[float]:
    """Sconce's and then Filament's distance, for each reference."""
    name = scenario["name"]
    goldens = args.corpus / "reference" / "goldens" / name
    pictures = {
        engine: flattened(goldens / f"{engine}-golden.thumb.webp", args.out / f"{name}-{engine}.png")
        for engine in [*REFERENCES, "filament"]
    }
    width, height = Image.open(pictures["filament"]).size
    ours = args.out / f"{name}-sconce.png"
    settings = [*SETTINGS, f"exposure.ev={args.ev}", f"background.visible={str(scenario['renderSkybox']).lower()}"]
    run(
        *[args.sconce, "render", args.corpus / scenario["model"], "-o", ours, f"--size={width}x{height}"],
        *["--env", args.corpus / scenario["lighting"], "--preset=plain", *camera_options(scenario)],
        *[f"--set={setting}" for setting in settings],
    )
    flattened(ours, ours)
    return [
        json.loads(run(args.sconce, "diff", "--json", pictures[reference], picture))["flip_mean"]
        for reference in REFERENCES
        for picture in [ours, pictures["filament"]]
    ]


def print_row(name: str, distances: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{distance:.4f}' for distance in distances)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds reference/scenarios.json and the files that it names")
    parser.add_argument("out", type=Path, help="a folder for the pictures")
    parser.add_argument("--sconce", default="target/release/sconce")
    parser.add_argument("--only", nargs="+", help="the models to measure")
    parser.add_argument("--ev", type=float, default=EXPOSURE_EV)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)

    print("| Model | Sconce to viewer | Filament to viewer | Sconce to Cycles | Filament to Cycles |")
    print("|---|---|---|---|---|")
    rows = []
    for scenario in json.loads((args.corpus / "reference" / "scenarios.json").read_text())["scenarios"]:
        name = scenario["name"].removeprefix("khronos-")
        # A camera at its own target has no view.
        if scenario["orbit"]["radius"] > 0 and name in (args.only or [name]):
            rows.append(measure(args, scenario))
            print_row(name, rows[-1])
    print_row("**Median**", [statistics.median(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
