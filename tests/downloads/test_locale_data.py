"""The subset of Babel's locale data in the builds must cover every supported language."""

import shutil
import subprocess
import sys
from pathlib import Path

import babel

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tools.build.product import BABEL_DATA_FILES

_FORMAT_ALL_LANGUAGES_SCRIPT = """
import datetime, pathlib, sys
from maxiyatzy.common import i18n
i18n._set_babel_data_directory(pathlib.Path(sys.argv[1]))
for language in i18n.LANGUAGES:
    i18n.set_language(language)
    print(language, ascii(i18n.format_month(datetime.date(2026, 12, 1))), ascii(i18n.format_number(0.5, 1)))
"""


def test_shipped_locale_data_formats_dates_and_numbers_in_every_language(tmp_path):
    (tmp_path / "locale-data").mkdir()
    for file_name in BABEL_DATA_FILES:
        shutil.copy(Path(babel.__file__).parent / file_name, tmp_path / file_name)
    script_output = subprocess.check_output(
        [sys.executable, "-c", _FORMAT_ALL_LANGUAGES_SCRIPT, tmp_path], cwd=ROOT_DIRECTORY, text=True
    )
    assert "nb 'Desember 2026' '0,5'" in script_output.splitlines()
