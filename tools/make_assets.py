"""Regenerate the assets in models/: `python -m tools.make_assets [PART ...]`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from maxiyatzy.common.assets import MODELS_DIRECTORY
from tools import music, sounds
from tools.art import clouds, dice, fox, furniture, glyphs, icon, island, parchment, web_fonts
from tools.art.keepsakes import model as keepsakes

GENERATORS: dict[str, Callable[[Path], None]] = {
    "island": island.generate_assets,
    "keepsakes": keepsakes.generate_assets,
    "fox": fox.generate_assets,
    "dice": dice.generate_assets,
    "furniture": furniture.generate_assets,
    "clouds": clouds.generate_assets,
    "parchment": parchment.generate_assets,
    "glyphs": glyphs.generate_assets,
    "web-fonts": web_fonts.generate_assets,
    "icon": icon.generate_assets,
    "sounds": sounds.generate_sounds,
    "music": music.generate_music,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(GENERATORS)} (default: all)")
    generator_names = parser.parse_args().parts or GENERATORS
    if unknown_parts := set(generator_names) - set(GENERATORS):
        parser.error(f"no such part: {', '.join(sorted(unknown_parts))}")
    for generator_name in generator_names:
        print(generator_name, flush=True)
        GENERATORS[generator_name](MODELS_DIRECTORY)


if __name__ == "__main__":
    main()
