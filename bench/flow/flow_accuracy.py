#!/usr/bin/env python3
"""Prints the mean endpoint error, in pixels, of ferry-flow and of OpenCV's DIS on real pictures under known motions."""

import argparse
import subprocess
import tempfile
import timeit
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np


class Pair(NamedTuple):
    first: np.ndarray
    second: np.ndarray
    # NaN where it is not known, or leaves the picture.
    truth: np.ndarray


def read_pictures(data):
    def luma(name, dtype, height, width, skip=b""):
        raw = (data / "video" / name).read_bytes()
        return np.frombuffer(raw, dtype, height * width, raw.index(skip) + len(skip)).reshape(height, width)

    return [
        luma("kodim23_yuv420_8bpc.y4m", "u1", 512, 768, skip=b"FRAME\n").astype(np.float32),
        luma("sparks_ref_480x270.yuv42010le.yuv", "<u2", 270, 480).astype(np.float32) / 4,
        *(cv2.imread(str(data / "rig" / f"{name}.png"), cv2.IMREAD_GRAYSCALE).astype(np.float32) for name in ("front", "left")),
    ]


def motion(shape, shift, degrees=0.0, zoom=1.0):
    """An affine map about the picture's centre."""
    matrix = cv2.getRotationMatrix2D((shape[1] / 2, shape[0] / 2), degrees, zoom)
    matrix[:, 2] += shift
    return matrix


def render(layers, gain=1.0, offset=0.0, noise=0.0):
    """Each layer is a picture, its opacity and its motion. Later layers hide earlier ones."""
    height, width = layers[0][0].shape
    places = np.dstack([*np.meshgrid(np.arange(width), np.arange(height)), np.ones((height, width))])
    first, second, truth = np.zeros((height, width)), np.zeros((height, width)), np.zeros((height, width, 2))
    for picture, opacity, matrix in layers:
        moved, moved_opacity = (
            cv2.warpAffine(image, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REFLECT)
            for image, flags in ((picture, cv2.INTER_LANCZOS4), (opacity, cv2.INTER_LINEAR))
        )
        first += (picture - first) * opacity
        second += (moved - second) * moved_opacity
        truth[opacity > 0.5] = (places @ matrix.T - places[..., :2])[opacity > 0.5]
    target = places[..., :2] + truth
    truth[((target < 0) | (target > (width - 1, height - 1))).any(axis=2)] = np.nan
    random = np.random.default_rng(1)
    first, second = (
        np.clip(np.rint(image + random.normal(0, noise, image.shape)), 0, 255).astype(np.uint8)
        for image in (first, second * gain + offset)
    )
    return Pair(first, second, truth)


def scenes(picture, other):
    """The other picture lends the things that move in front."""
    height, width = shape = picture.shape
    other = cv2.resize(other, (width, height), interpolation=cv2.INTER_CUBIC)
    disc, bar = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    cv2.ellipse(disc, (width // 3, height // 2), (width // 7, height // 5), 30, 0, 360, 1, -1)
    bar[height // 4 : 3 * height // 4, 2 * width // 3 : 3 * width // 4] = 1

    def whole(*arguments):
        return [(picture, np.ones(shape, np.float32), motion(shape, *arguments))]

    def apart(speed):
        things = [(disc, (-4.3, 2.1), 0.5), (bar, (3.6, -1.4), 0)]
        return whole((0.9 * speed, 0.3 * speed)) + [
            (other, opacity, motion(shape, np.multiply(shift, speed), degrees * speed)) for opacity, shift, degrees in things
        ]

    return {
        "Sub-pixel shift": render(whole((0.37, -0.62))),
        "Shift of 70 pixels": render(whole((64.3, -27.6))),
        "Rotation by 5 degrees": render(whole((0, 0), 5)),
        "Zoom by 12%": render(whole((0, 0), 0, 1.12)),
        "Layers, up to 5 pixels": render(apart(1)),
        "Layers, up to 30 pixels": render(apart(5)),
        "Noise of 5 levels": render(whole((5.4, 3.2), 1), noise=5),
        "Brightness x 0.75 + 20": render(whole((5.4, 3.2), 1), gain=0.75, offset=20),
    }


def made_pairs(data):
    pictures = read_pictures(data)
    kinds = {}
    for picture, other in zip(pictures, pictures[1:] + pictures[:1]):
        for kind, pair in scenes(picture, other).items():
            kinds.setdefault(kind, []).append(pair)
    return kinds


def given_pair(first, second, flo):
    truth = cv2.readOpticalFlow(flo)
    truth[(np.abs(truth) > 1e9).any(axis=2)] = np.nan
    return Pair(cv2.imread(first, cv2.IMREAD_GRAYSCALE), cv2.imread(second, cv2.IMREAD_GRAYSCALE), truth)


def by_dis(pair):
    return cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(pair.first, pair.second, None)


def by_ferry(program, flags):
    def estimate(pair):
        with tempfile.TemporaryDirectory() as folder:
            first, second, flo = (f"{folder}/{name}" for name in ("first.png", "second.png", "flow.flo"))
            cv2.imwrite(first, pair.first)
            cv2.imwrite(second, pair.second)
            run = subprocess.run([program, first, second, "-o", flo, *flags], capture_output=True, text=True)
            if run.returncode != 0:
                raise SystemExit(run.stderr)
            return cv2.readOpticalFlow(flo)

    return estimate


def error_of(estimate, pair):
    return np.nanmean(np.linalg.norm(estimate(pair) - pair.truth, axis=2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of ferry-flow")
    parser.add_argument("data", type=Path, help="the folder that FERRY_TEST_DATA names")
    parser.add_argument("--engines", nargs="*", choices=["portable", "hardware"], default=["portable"])
    parser.add_argument("--pair", nargs=3, action="append", default=[], metavar=("FIRST", "SECOND", "FLO"), help="another, with its truth")
    parser.add_argument("--jobs", type=int, default=1, help="pairs at a time")
    arguments = parser.parse_args()

    methods = {"DIS medium": by_dis}
    for engine in arguments.engines:
        for quality in ("fast", "default", "best"):
            methods[f"{engine} {quality}"] = by_ferry(arguments.program, ["--engine", engine, "--quality", quality])
    kinds = made_pairs(arguments.data) | {Path(paths[2]).stem: [given_pair(*paths)] for paths in arguments.pair}
    with ThreadPoolExecutor(arguments.jobs) as pool:
        errors = {
            kind: [[pool.submit(error_of, method, pair) for pair in pairs] for method in methods.values()]
            for kind, pairs in kinds.items()
        }
        print("| Motion |", " | ".join(methods), "|")
        for kind, row in errors.items():
            print(f"| {kind} |", " | ".join(f"{np.mean([each.result() for each in cell]):.3f}" for cell in row), "|")
    large = Pair(*(cv2.resize(part, (1920, 1080)) for part in kinds["Layers, up to 30 pixels"][0]))
    seconds = np.median(timeit.repeat(lambda: by_dis(large), number=1, repeat=9))
    print(f"DIS medium takes {1e6 * seconds:.0f} us at 1080p, on {cv2.getNumThreads()} threads")


if __name__ == "__main__":
    main()
