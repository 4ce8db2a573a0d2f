"""Test pictures, and what the standards say of them."""

import os
import subprocess
import sys
import textwrap

import cv2
import numpy as np

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def noise(*shape, dtype=np.uint8, seed=1):
    values = np.random.default_rng(seed).random(shape)
    return values.astype(dtype) if np.issubdtype(dtype, np.floating) else (values * np.iinfo(dtype).max).astype(dtype)


def smooth(height, width, channels=3, seed=1):
    """Mid-range, so that no filter overshoots."""
    coarse = 48 + noise(height // 6 + 2, width // 6 + 2, channels, seed=seed) // 2
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def rgb_of_nv12(luma, chroma, red=0.2126, blue=0.0722):
    """Limited range, with chroma repeated."""
    y = (luma - 16.0) / 219
    u, v = np.moveaxis((chroma.repeat(2, 0).repeat(2, 1) - 128.0) / 224, 2, 0)
    r, b = y + 2 * (1 - red) * v, y + 2 * (1 - blue) * u
    return np.clip(np.stack([r, (y - red * r - blue * b) / (1 - red - blue), b], 2), 0, 1) * 255


def assert_near(actual, expected, tolerance=0):
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape
    assert np.abs(actual.astype(float) - expected).max() <= tolerance


def run_python(script):
    command = [sys.executable, "-B", "-c", textwrap.dedent(script)]
    # As it was at the start: an OpenCL loader may have cut the process's own OCL_ICD_FILENAMES after its first name.
    result = subprocess.run(command, env=os.environ, capture_output=True, text=True, timeout=200)
    assert result.returncode == 0, result.stderr
    return result
