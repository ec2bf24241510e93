"""Paths of the models, shaders, catalogs and web files in a checkout, a wheel or a frozen build."""

import sys
from pathlib import Path

IS_FROZEN: bool = getattr(sys, "frozen", False)


def _find_asset_root() -> Path:
    if IS_FROZEN:
        executable_directory = Path(sys.executable).parent
        return (
            executable_directory.parent / "Resources" if executable_directory.name == "MacOS" else executable_directory
        )
    package_directory = Path(__file__).parents[1]
    return package_directory if (package_directory / "models").is_dir() else package_directory.parent


ROOT_DIRECTORY = _find_asset_root()
MODELS_DIRECTORY = ROOT_DIRECTORY / "models"
SOLVER_MODELS_DIRECTORY = MODELS_DIRECTORY / "coach"
SHADERS_DIRECTORY = ROOT_DIRECTORY / "shaders"
LOCALES_DIRECTORY = ROOT_DIRECTORY / "locales"
WEB_DIRECTORY = ROOT_DIRECTORY / "web"
WEB_ADDRESS_FILE = "web-address.txt"  # written by a build that is configured with a web address


def read_web_address() -> str:
    """Return the URL of the browser edition, or an empty string if the build has none configured."""
    path = ROOT_DIRECTORY / WEB_ADDRESS_FILE
    return path.read_text(encoding="utf-8").strip() if path.exists() else ""
