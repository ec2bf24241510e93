"""Generates the parchment texture in display colours, including the shadow of its frame."""

from pathlib import Path

import numpy as np

from tools.art import panda_export
from tools.art.colour_maps import apply_gaussian_blur, mix_colours, parse_rgb, to_image
from tools.art.mesh import smoothstep

_TEXTURE_SIZE = 512


def generate_assets(models_directory: Path) -> None:
    rng = np.random.default_rng(3)
    pixel_centres = (np.arange(_TEXTURE_SIZE) + 0.5) / _TEXTURE_SIZE
    x, y = np.meshgrid(pixel_centres, pixel_centres)
    paper_noise = np.zeros_like(x)
    for sigma_pixels, weight in ((40, 0.5), (9, 0.3), (0.8, 0.45)):
        noise_layer = apply_gaussian_blur(rng.normal(size=x.shape), sigma_pixels)
        paper_noise += weight * noise_layer / noise_layer.std()
    interior_mask = smoothstep(0, 0.14, np.minimum(x, 1 - x)) * smoothstep(0, 0.14, np.minimum(y, 1 - y))
    pixel_colours = mix_colours(
        parse_rgb("#fcf3df"), parse_rgb("#efdab0"), 0.14 + 0.075 * paper_noise + 0.55 * (1 - interior_mask)
    )
    frame_shadow = np.maximum(smoothstep(0.05, 0.005, y), smoothstep(0.04, 0.005, x) * 0.8)
    panda_export.write_texture(
        models_directory / "parchment.txo",
        to_image(mix_colours(pixel_colours, parse_rgb("#a9814f"), frame_shadow * 0.6)),
    )
