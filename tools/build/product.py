"""Product metadata and the Babel data files that every package includes."""

from importlib import metadata

from babel.core import get_global

from maxiyatzy import __version__
from maxiyatzy.common import i18n
from maxiyatzy.common.assets import MODELS_DIRECTORY, ROOT_DIRECTORY
from maxiyatzy.desktop.platform.window import TITLE

PRODUCT_NAME = TITLE
EXECUTABLE_NAME = "maxiyatzy"
VERSION = __version__
SUMMARY = metadata.metadata(EXECUTABLE_NAME)["Summary"]
COPYRIGHT = next(
    line for line in (ROOT_DIRECTORY / "LICENSE").read_text(encoding="utf-8").splitlines() if "Copyright" in line
)
ICON_PATH = MODELS_DIRECTORY / "icons" / "maxiyatzy-512.png"

TEMPLATES_DIRECTORY = ROOT_DIRECTORY / "tools" / "build"

# Only the supported languages and their parent locales, such as no for nb. All of Babel's data is 30 times larger.
_LOCALES = {*i18n.LANGUAGES, *(get_global("parent_exceptions").get(name, "root") for name in i18n.LANGUAGES)}
BABEL_DATA_FILES = ("global.dat", *(f"locale-data/{name}.dat" for name in sorted(_LOCALES)))
