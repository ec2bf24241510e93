"""Season selection from the date and the system locale's territory."""

import sys
from datetime import date

import pytest

from maxiyatzy.common import i18n
from maxiyatzy.common.seasons import get_season


def format_monthly_seasons(territory):
    return " ".join(get_season(date(2027, month, 1), territory)[:2] for month in range(1, 13))


@pytest.mark.parametrize("territory", ["FI", "US", "SG", "XX", None])
def test_northern_or_unknown_territory_has_winter_from_december_to_february(territory):
    assert format_monthly_seasons(territory) == "wi wi sp sp sp su su su au au au wi"


@pytest.mark.parametrize("territory", ["AU", "NZ", "BR", "ZA", "AR"])
def test_southern_territory_is_offset_by_six_months(territory):
    assert format_monthly_seasons(territory) == "su su au au au wi wi wi sp sp sp su"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep the territory outside the environment")
@pytest.mark.parametrize(
    ("variables", "territory"),
    [
        ({"LANG": "en_NZ.UTF-8"}, "NZ"),
        ({"LANG": "en_US.UTF-8", "LC_TIME": "en_AU.UTF-8"}, "AU"),
        ({"LANG": "sv_FI@euro", "LC_ALL": "C.UTF-8"}, "FI"),
        ({"LANG": "zh-Hant-TW"}, "TW"),
        ({"LANG": "C.UTF-8"}, None),
        ({"LANG": "fi"}, None),
        ({}, None),
    ],
)
def test_territory_prefers_regional_format_over_language_locale(monkeypatch, variables, territory):
    for variable_name in ("LC_ALL", "LC_TIME", "LANG"):
        monkeypatch.setenv(variable_name, variables.get(variable_name, ""))
    assert i18n.detect_system_territory() == territory
