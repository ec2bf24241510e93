"""Determines the season from the date and the player's hemisphere."""

from datetime import date

SEASONS = ("spring", "summer", "autumn", "winter")
_FIRST_MONTH_OF_SPRING = 3
_MONTHS_PER_SEASON = 3
# ISO 3166 codes of the territories where most people live south of the equator.
_SOUTHERN_TERRITORIES = frozenset(
    """
    AO AQ AR AS AU BI BO BR BV BW CC CD CG CK CL CX EC FJ FK GS HM ID IO KE KM LS MG MU MW MZ NA NC NF NR NU NZ PE PF PG
    PN PY RE RW SB SC SH SZ TF TK TL TO TV TZ UY VU WF WS YT ZA ZM ZW
    """.split()  # noqa: SIM905 (as a list it would take a line for each)
)


def get_season(day: date, territory: str | None) -> str:
    """Return the meteorological season of `day` in `territory`.

    Winter is December to February in the northern hemisphere and when `territory` is unknown.
    """
    month_offset = 6 if territory in _SOUTHERN_TERRITORIES else 0
    return SEASONS[(day.month - _FIRST_MONTH_OF_SPRING - month_offset) % 12 // _MONTHS_PER_SEASON]
