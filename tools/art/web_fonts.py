"""Compresses the fonts for the web page."""

from pathlib import Path

from fontTools.ttLib import woff2

from maxiyatzy.common.assets import WEB_DIRECTORY


def generate_assets(models_directory: Path) -> None:
    for font_path in (models_directory / "fonts").glob("*.ttf"):
        woff2.compress(font_path, WEB_DIRECTORY / f"{font_path.stem}.woff2")
