"""The README's chart, as SVG, from rows of the tables in docs/performance.md."""

from html import escape

CASES = {
    "to_surface_8k": "Copy into a surface, 8K",
    "copy_2d_4k": "Copy a rectangle, 4K",
    "copy_linear_8k": "Linear copy, 8K",
    "upload_pageable_8k": "Upload from a std::vector, 8K",
    "transpose_u8_8k": "Transpose bytes, 8K",
    "nchw_to_nhwc_f16": "NCHW to NHWC",
    "nv12_to_rgb_8k": "NV12 to RGB, 8K",
    "rgb_to_i420_8k": "RGB to I420, 8K",
    "bayer_to_rgba_8k": "Demosaic, 8K",
    "resize_i420_4k": "Halve I420, bilinear",
    "resize_rgb_4k": "Halve RGB, bilinear",
    "resize_rgb_4k_bicubic": "Halve RGB, bicubic",
    "resize_rgb_4k_lanczos": "Halve RGB, Lanczos",
    "resize_rgba_up_4k": "Double RGBA, bilinear",
    "tensor_rgb_640": "32 RGB frames to a detector's batch",
    "tensor_nv12_224_bicubic": "32 NV12 frames to a classifier's batch",
    "affine_rgba_4k": "Affine warp, 4K",
    "perspective_rgb_4k": "Perspective warp, 4K",
    "remap_rgb_4k": "Remap, 4K",
    "blur_rgba_4k": "Gaussian blur, 4K",
    "histogram_gray_8k": "Histogram, 8K",
}
SWEEPS = {
    "packed_rows_against_peer": "Convert rows of odd widths",
    "resize_against_peer": "Scale by any ratio",
    "every_pair_4k": "Convert any format to any",
    "common_pairs_with_options_4k": "The same with sited chroma",
}

WIDTH, LEFT, ROW_HEIGHT, PIXELS_PER_RATIO = 860, 270, 22, 66
BLUE, PALE_BLUE, INK, FAINT = "#1f6fb2", "#a9cbe8", "#1b1f24", "#667085"


def text(x: float, y: float, words: str, style: str = f'fill="{INK}"') -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(y: float, ratio: str, colour: str) -> str:
    width = float(ratio) * PIXELS_PER_RATIO
    return f'<rect x="{LEFT}" y="{y - 12:.0f}" width="{width:.0f}" height="15" fill="{colour}"/>'


def labelled(y: float, label: str, ratio: str, figure: str, against: str) -> list[str]:
    end = LEFT + max(float(ratio), 1) * PIXELS_PER_RATIO + 6
    note = f'<tspan fill="{FAINT}">{escape(against)}</tspan>'
    return [
        text(LEFT - 8, y, label, f'fill="{INK}" text-anchor="end"'),
        f'<text x="{end:.0f}" y="{y:.0f}" fill="{INK}">{figure} {note}</text>',
    ]


def draw(rows: dict[str, dict[str, str]]) -> str:
    """A row without a figure is left out."""
    heading = f'fill="{INK}" font-weight="bold"'
    y = 24
    parts = [text(12, y, "Ferry's speed on CUDA, as a multiple of its peer's. At the line they are equal.", heading)]
    for case, label in CASES.items():
        if ratio := rows[case]["x peer"]:
            y += ROW_HEIGHT
            parts += [bar(y, ratio, BLUE), *labelled(y, label, ratio, f"{ratio}x", rows[case]["Peer"].replace("`", ""))]
    y += ROW_HEIGHT + 12
    sweeps_top = y
    parts.append(text(12, y, "Sweeps over formats and sizes: the median is pale, and the worst case dark.", heading))
    for sweep, label in SWEEPS.items():
        median, worst, ratio = (rows[sweep][column] for column in ("Median", "Worst", "Ratio"))
        if median:
            y += ROW_HEIGHT
            against = "a plain copy of as many bytes" if ratio == "Of limit" else ratio.removeprefix("x ")
            parts += [bar(y, median, PALE_BLUE), bar(y, worst, BLUE)]
            parts += labelled(y, label, median, f"{median}x, at worst {worst}x", against)
    equal = LEFT + PIXELS_PER_RATIO
    parts.append(f'<path d="M{equal} 31V{sweeps_top - 27}M{equal} {sweeps_top + 7}V{y + 6}" stroke="{INK}"/>')
    height = y + 16
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"',
            ' font-family="Helvetica, Arial, sans-serif" font-size="13">',
            f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
