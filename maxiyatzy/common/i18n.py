"""Translation and locale formatting. English is the source text; other languages are catalogs in locales/."""

import gettext
import io
import locale
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from maxiyatzy.common import assets

if TYPE_CHECKING:
    from babel import Locale

LazyText = Callable[[], str]  # returns its text in the current language
SOURCE_LANGUAGE = "en"
# The browser edition ships compiled catalogs, because parsing each with Babel is slow on a phone.
_CATALOG_PATHS = {path.stem: path for path in assets.LOCALES_DIRECTORY.glob("*.[mp]o")}
LANGUAGES = (SOURCE_LANGUAGE, *sorted(_CATALOG_PATHS))
LANGUAGE_ALIASES = {"no": "nb", "nn": "nb"}


_language = SOURCE_LANGUAGE


def set_language(language: str) -> None:
    global _language  # noqa: PLW0603 (one language at a time, as with gettext)
    _language = language


def get_language() -> str:
    return _language


def _translate_text(source_text: str) -> str:
    return _load_catalog(_language).gettext(source_text)


_ = _translate_text


def pgettext(context: str, text: str) -> str:
    """Translate `text`, using `context` to distinguish it from an identical English text."""
    return _load_catalog(_language).pgettext(context, text)


def N_(text: str) -> LazyText:  # noqa: N802 (gettext's name, which Babel looks for)
    """Mark `text` for translation and defer the lookup, for use before the language is set."""
    return partial(_translate_text, text)


def ngettext(singular: str, plural: str, count: int) -> str:
    """Return the translated plural form for `count`, with `{count}` substituted."""
    return _load_catalog(_language).ngettext(singular, plural, count).format(count=count)


def format_number(number: float, decimal_places: int = 0, shows_plus_sign: bool = False) -> str:
    from babel.numbers import format_decimal

    rounded_number = round(number, decimal_places)
    sign = "−" if rounded_number < 0 else "+" if shows_plus_sign else ""
    return sign + _replace_narrow_spaces(
        format_decimal(
            abs(rounded_number), "#,##0" + "." * bool(decimal_places) + "0" * decimal_places, get_locale(_language)
        )
    )


def format_percent(fraction: float, decimal_places: int = 0) -> str:
    return _("{number}%").format(number=format_number(fraction * 100, decimal_places))


def format_day(day: date) -> str:
    from babel.dates import format_date

    return _replace_narrow_spaces(format_date(day, "medium", get_locale(_language)))


def format_month(day: date) -> str:
    from babel.dates import format_date

    return format_date(day, "LLLL y", get_locale(_language)).capitalize()


def get_weekday_names() -> list[str]:
    """Return the localized short weekday names, starting from Monday."""
    names_by_weekday = get_locale(_language).days["stand-alone"]["short"]
    return [str(names_by_weekday[weekday]) for weekday in range(7)]


def _replace_narrow_spaces(text: str) -> str:
    """Replace narrow no-break spaces, which the font lacks, with regular no-break spaces."""
    return text.replace("\u202f", "\u00a0")


def get_list_separator() -> str:
    """Return the CSV delimiter of the system locale: a semicolon if the decimal separator is a comma."""
    previous_locale = locale.setlocale(locale.LC_NUMERIC)
    try:
        locale.setlocale(locale.LC_NUMERIC, "")
        return ";" if locale.localeconv()["decimal_point"] == "," else ","
    except locale.Error:
        return ","
    finally:
        locale.setlocale(locale.LC_NUMERIC, previous_locale)


@contextmanager
def set_language_temporarily(language: str) -> Iterator[None]:
    """Set the current language to `language` for the duration of the `with` block."""
    previous_language = _language
    set_language(language)
    try:
        yield
    finally:
        set_language(previous_language)


def get_native_language_name(language: str) -> str:
    with set_language_temporarily(language):
        # Translators: the name of your language, in your language.
        return _("English")


def match_language(locale_tag: str) -> str | None:
    """Return the supported language for `locale_tag`, such as `fi`, `SV` or `sv_FI.UTF-8`, or None."""
    language_code = re.split(r"[-_.@]", locale_tag.strip().lower())[0]
    language_code = LANGUAGE_ALIASES.get(language_code, language_code)
    return language_code if language_code in LANGUAGES else None


def detect_system_language() -> str:
    return next(filter(None, map(match_language, _iter_system_language_tags())), SOURCE_LANGUAGE)


def _iter_system_language_tags() -> Iterator[str]:
    yield from os.environ.get("LANGUAGE", "").split(":")
    yield os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    if sys.platform == "win32":
        import ctypes

        yield locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":
        yield from _read_macos_preferences().get("AppleLanguages", ())


def detect_system_territory() -> str | None:
    """Return the system's region code, such as `FI`. It can differ from the region of the system language."""
    region_matches = (
        re.match(r"[a-z]+(?:[-_][A-Z][a-z]{3})?[-_]([A-Z]{2})\b", tag) for tag in _iter_system_region_tags()
    )
    return next((match[1] for match in region_matches if match), None)


def _iter_system_region_tags() -> Iterator[str]:
    if sys.platform == "win32":
        import ctypes

        yield locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultLCID(), "")
    elif sys.platform == "darwin":
        yield _read_macos_preferences().get("AppleLocale", "")
    yield from (os.environ.get(name, "") for name in ("LC_ALL", "LC_TIME", "LANG"))


def _read_macos_preferences() -> dict[str, Any]:
    import plistlib

    try:
        return dict(plistlib.loads((Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()))
    except (OSError, ValueError):
        return {}


@cache
def _load_catalog(language: str) -> gettext.NullTranslations:
    if language == SOURCE_LANGUAGE:
        return gettext.NullTranslations()
    path = _CATALOG_PATHS[language]
    return gettext.GNUTranslations(io.BytesIO(path.read_bytes() if path.suffix == ".mo" else compile_catalog(language)))


def compile_catalog(language: str) -> bytes:
    """Return the PO file of `language` in the MO format."""
    from babel.messages import mofile, pofile  # imported lazily, so that startup in English skips Babel

    with _CATALOG_PATHS[language].open("rb") as po_file, io.BytesIO() as mo_file:
        mofile.write_mo(mo_file, pofile.read_po(po_file, get_locale(language)))
        return mo_file.getvalue()


@cache
def get_locale(language: str) -> "Locale":
    from babel import Locale

    if assets.IS_FROZEN:
        _set_babel_data_directory(assets.ROOT_DIRECTORY / "babel")
    return Locale(language)


def _set_babel_data_directory(directory: Path) -> None:
    """Make Babel load its data from `directory`, since a frozen build has no usable `__file__`."""
    import babel.core
    import babel.localedata

    babel.core.__file__ = str(directory / "core.py")
    babel.localedata._dirname = str(directory / "locale-data")
