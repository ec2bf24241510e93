"""Colour conversion and image helpers. Palettes are specified in display colours and converted to albedo here."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor

from maxiyatzy.desktop.render import daylight
from tools.art.mesh import Array

_MIN_REFLECTANCE = 0.022  # radiance of a black matte surface under the game's lighting


def parse_rgb(colour: str) -> Array:
    return np.asarray(np.divide(ImageColor.getrgb(colour)[:3], 255))


def mix_colours(first_colour: ArrayLike, second_colour: ArrayLike, fraction: ArrayLike) -> Array:
    weight = np.asarray(fraction)[..., None]
    return np.asarray(np.asarray(first_colour) * (1 - weight) + np.asarray(second_colour) * weight)


def to_albedo(colour: str) -> Array:
    """Return the albedo that displays as `colour` on flat sunlit ground, after simplepbr's tone mapping."""
    display_rgb = np.minimum(parse_rgb(colour), 0.97)
    a = 6.2 * (1 - display_rgb)  # invert the tone curve by solving a quadratic
    b = 0.5 - 1.7 * display_rgb
    c = -0.06 * display_rgb
    linear_rgb = (np.sqrt(b * b - 4 * a * c) - b) / (2 * a) + 0.004
    irradiance = np.multiply(daylight.SUN_COLOUR, daylight.SUN_DIRECTION[2]) + daylight.SKY_COLOUR
    return np.asarray(np.clip((linear_rgb - _MIN_REFLECTANCE) / irradiance, 0.002, 1))


def to_image(channel_values: Array) -> Image.Image:
    return Image.fromarray((np.clip(channel_values, 0, 1) * 255).round().astype(np.uint8))


def to_srgb_image(linear_rgb: Array) -> Image.Image:
    """Encode `linear_rgb` as an sRGB image, as glTF requires for a base colour texture."""
    linear_rgb = np.clip(linear_rgb, 0, 1)
    return to_image(np.where(linear_rgb < 0.0031308, linear_rgb * 12.92, 1.055 * linear_rgb ** (1 / 2.4) - 0.055))


def apply_gaussian_blur(pixels: Array, sigma_pixels: float) -> Array:
    """Blur `pixels` with a Gaussian of standard deviation `sigma_pixels`, wrapping at the edges."""
    y_frequencies = np.fft.fftfreq(pixels.shape[0])[:, None]
    x_frequencies = np.fft.rfftfreq(pixels.shape[1])
    kernel = np.exp(-2 * (np.pi * sigma_pixels) ** 2 * (y_frequencies**2 + x_frequencies**2))
    return np.fft.irfft2(np.fft.rfft2(pixels) * kernel, pixels.shape)
