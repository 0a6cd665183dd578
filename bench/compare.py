#!/usr/bin/env python3
"""Time Sconce and Bevy on the same scenes, and print the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Report = dict[str, Any]

LARGE = ["crowd", "city", "scan"]
SMALL = ["crowd --instances 512", "city --instances 5000 --lights 128"]
SCALING = [
    *(f"crowd --instances {count}" for count in (10_000, 100_000, 1_000_000)),
    *(f"scan --triangles {count}" for count in (500_000, 5_000_000, 50_000_000)),
    *(f"city --lights {count}" for count in (100, 1_000, 10_000)),
]
PATHS = ["auto", "mesh", "compute", "indirect"]
# Bevy's forward path is slower than its deferred one on every scene. Without occlusion culling it
# wins only where there is a single object.
BEVY_PATHS = {
    "meshlet": ["--path", "meshlet"],
    "deferred": ["--path", "standard", "--deferred"],
    "plain": ["--path", "standard", "--occlusion", "off"],
}


@dataclass(frozen=True)
class Bench:
    args: argparse.Namespace

    def scene(self, recipe: str) -> Path:
        kind, *flags = f"{recipe} --seed {self.args.seed}".split()
        path: Path = self.args.work / ("-".join([kind, *flags[1::2]]) + ".glb")
        if not path.exists():
            generator = Path(__file__).with_name("make_scene.py")
            command = [sys.executable, str(generator), kind, str(path), *flags]
            subprocess.run(command, check=True, stdout=sys.stderr)
        return path

    def run(self, command: Sequence[object]) -> Report:
        output: Path = self.args.work / "report.json"
        environment = os.environ | {"XDG_CACHE_HOME": str(self.args.work.resolve() / "cache")}
        words = [*map(str, command), "--frames", str(self.args.frames), "--json", str(output)]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL, env=environment)
        report: Report = json.loads(output.read_text())
        return report

    def sconce(self, recipe: str, shadows: bool | None, path: str = "auto") -> Report:
        """With `shadows` of None, every default effect is on."""
        flags = ["--size", self.args.size, "--set", f"raster.path={path}"]
        if shadows is not None:
            setting = "shadows.distance=150" if shadows else "shadows.enabled=false"
            flags += ["--preset", "plain", "--set", setting]
        return self.run([self.args.sconce, "bench", self.scene(recipe), *flags])

    def bevy(self, recipe: str, shadows: bool, path: str) -> float:
        flags = [*BEVY_PATHS[path], "--shadows", "on" if shadows else "off", "--max-seconds", "10"]
        flags += ["--size", self.args.size]
        if path == "meshlet":
            flags += ["--cache", str(self.args.work / "meshlets")]
        return float(self.run([self.args.peer, self.scene(recipe), *flags])["gpu_ms"]["median"])


def row(*cells: object) -> None:
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" + "|---:" * (len(titles) - 1) + "|")


def gpu_ms(report: Report) -> float:
    return float(report["gpu_ms"]["median"])


def against_bevy(bench: Bench, scenes: list[str]) -> None:
    heading("Scene", "Shadows", "Sconce", "Bevy meshlet", "Bevy standard", "Times faster")
    for recipe in scenes:
        standard = "plain" if recipe.startswith("scan") else "deferred"
        for shadows in (False, True):
            ours = gpu_ms(bench.sconce(recipe, shadows))
            theirs = [bench.bevy(recipe, shadows, path) for path in ("meshlet", standard)]
            row(recipe, "on" if shadows else "off", ours, *theirs, f"{min(theirs) / ours:.1f}")


def frames(bench: Bench, scenes: list[str]) -> None:
    heading(
        *("Scene", "Settings", "GPU", "GPU p95", "CPU", "First frame, s"),
        *("Triangles a pixel", "Clusters drawn / seen"),
    )
    for recipe in scenes:
        for name, shadows in (("no shadows", False), ("shadows", True), ("defaults", None)):
            report = bench.sconce(recipe, shadows)
            stats = report["stats"]
            row(
                *(recipe, name, gpu_ms(report), report["gpu_ms"]["p95"]),
                *(report["cpu_ms"]["median"], report["first_frame_s"]),
                stats["triangles_per_pixel"],
                stats["clusters"]["visible"] / stats["clusters_seen"],
            )


def paths(bench: Bench, scenes: list[str]) -> None:
    heading("Scene", "Shadows", *PATHS)
    for recipe in scenes:
        for shadows in (False, True):
            times = (gpu_ms(bench.sconce(recipe, shadows, path)) for path in PATHS)
            row(recipe, "on" if shadows else "off", *times)


def scaling(bench: Bench, _: list[str]) -> None:
    heading(
        *("Scene", "GPU", "With shadows", "First open, s", "Second, s"),
        *("Peak RAM, MB", "GPU memory, MB"),
    )
    for recipe in SCALING:
        first, second = bench.sconce(recipe, False), bench.sconce(recipe, True)
        row(
            *(recipe, gpu_ms(first), gpu_ms(second)),
            *(first["first_frame_s"], second["first_frame_s"]),
            *(round(first["peak_rss_mb"]), round(first["gpu_memory_mb"])),
        )


def main() -> None:
    tables = {"frames": frames, "bevy": against_bevy, "paths": paths, "scaling": scaling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sconce", type=os.path.abspath, required=True, help="the program")
    parser.add_argument("--peer", type=os.path.abspath, required=True, help="the Bevy program")
    parser.add_argument("--work", type=Path, required=True, help="a folder for scenes and caches")
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--small", action="store_true", help="scenes that suit lavapipe")
    parser.add_argument("--size", help="WxH (1920x1080; with --small, 960x540)")
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.size = args.size or ("960x540" if args.small else "1920x1080")
    args.work.mkdir(parents=True, exist_ok=True)
    for table in args.tables:
        tables[table](Bench(args), SMALL if args.small else LARGE)


if __name__ == "__main__":
    main()
