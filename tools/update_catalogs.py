"""Update the catalogs in locales/ from the source code: `python -m tools.update_catalogs [NEW_LANGUAGE]`."""

import argparse

from babel import UnknownLocaleError
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from maxiyatzy.common.assets import LOCALES_DIRECTORY, ROOT_DIRECTORY

_PROJECT = "Maxi Yatzy"


def extract_template() -> Catalog:
    """Return a catalog of every translatable string in the source code."""
    catalog = Catalog(project=_PROJECT)
    for _, _, message_id, translator_comments, context in extract_from_dir(
        ROOT_DIRECTORY / "maxiyatzy", comment_tags=("Translators:",)
    ):
        catalog.add(message_id, auto_comments=translator_comments, context=context)
    return catalog


def _create_catalog(language: str) -> Catalog:
    return Catalog(
        locale=language,
        project=_PROJECT,
        version="1",
        header_comment=f"# {_PROJECT}. The same licence as the game.",
        msgid_bugs_address="none",
        last_translator="none",
        language_team=language,
        fuzzy=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", nargs="?", help="start a catalog for this language code")
    language = parser.parse_args().language
    catalogs_by_path = {}
    if language:
        try:
            catalogs_by_path[LOCALES_DIRECTORY / f"{language}.po"] = _create_catalog(language)
        except (UnknownLocaleError, ValueError) as error:
            parser.error(str(error))
    for catalog_path in LOCALES_DIRECTORY.glob("*.po"):
        with catalog_path.open("rb") as catalog_file:
            catalogs_by_path[catalog_path] = read_po(catalog_file)
    for catalog_path, catalog in catalogs_by_path.items():
        catalog.update(extract_template(), no_fuzzy_matching=True, update_creation_date=False)
        with catalog_path.open("wb") as catalog_file:
            write_po(catalog_file, catalog, width=120, no_location=True, ignore_obsolete=True)
        untranslated_count = sum(
            1 for message in catalog if message.id and (message.fuzzy or not message.string or not all(message.string))
        )
        print(f"{catalog_path.name}: {untranslated_count} to translate")


if __name__ == "__main__":
    main()
