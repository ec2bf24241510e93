"""Parses the dates that people type and that spreadsheets save."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from functools import cache

from maxiyatzy.common import i18n

_MIN_YEAR = 1900
_DEFAULT_TIME = time(12)  # the date is then the same in UTC
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_TIME_PATTERN = re.compile(
    r"(?:t|,?\s+(?:(?:at|klo?\.?|um)\s+)?)(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?\s*([ap]m)?\s*(z|utc|[+-]\d\d:?\d\d)?$"
)
_SERIAL_PATTERN = re.compile(r"\d{5}(?:[.,]\d+)?")
_YEAR_FIRST_PATTERN = re.compile(r"(\d{4})(?:[-./ ]+(\d\d?)[-./ ]+(\d\d?)\.?|(\d\d)(\d\d))")
_YEAR_LAST_PATTERN = re.compile(r"(\d\d?) ?([-./ ]) ?(\d\d?)[-./ ]+(\d\d|\d{4})")


class DateOrder(Enum):
    """The order of the first two numbers in a date such as 01/02/2024."""

    DAY_FIRST = auto()
    MONTH_FIRST = auto()


class AmbiguousDateError(ValueError):
    """Raised when a date means different days in the two values of `DateOrder`."""


def detect_date_order(date_texts: Iterable[str], today: date) -> DateOrder | None:
    """Return the only order in which all of `date_texts` are valid, or None if both or neither are."""
    possible_orders = set(DateOrder)
    for date_text in date_texts:
        valid_orders = {order for order in DateOrder if _is_valid_date(date_text, today, order)}
        possible_orders &= valid_orders or possible_orders
    return possible_orders.pop() if len(possible_orders) == 1 else None


def parse_date(date_text: str, today: date, order: DateOrder | None = None) -> datetime:
    """Parse `date_text`, which may end with a time, as a local time without a time zone.

    A two-digit year is the latest that isn't after `today`. Raises `AmbiguousDateError` if `order` is needed but None,
    and `ValueError` if the text is no date from 1900 to the day after `today`.
    """
    date_text = " ".join(date_text.casefold().split())
    if _SERIAL_PATTERN.fullmatch(date_text):
        elapsed_days = float(date_text.replace(",", "."))
        parsed_time = _SPREADSHEET_EPOCH + timedelta(seconds=round(elapsed_days * 86400))
        parsed_time = parsed_time if elapsed_days % 1 else datetime.combine(parsed_time, _DEFAULT_TIME)
    else:
        time_match = _TIME_PATTERN.search(date_text)
        day = _parse_day(date_text[: time_match.start()] if time_match else date_text, today, order)
        parsed_time = datetime.combine(day, _parse_time(time_match) if time_match else _DEFAULT_TIME)
    if parsed_time.year < _MIN_YEAR or parsed_time.date() > today + timedelta(1):
        raise ValueError(f"{parsed_time.date()} is not from {_MIN_YEAR} to {today}")
    return parsed_time


def _is_valid_date(date_text: str, today: date, order: DateOrder) -> bool:
    try:
        parse_date(date_text, today, order)
    except ValueError:
        return False
    return True


def _parse_time(time_match: re.Match[str]) -> time:
    hour, minute, second = (int(digits or 0) for digits in time_match.groups()[:3])
    return time(hour % 12 + 12 * (time_match[4] == "pm") if time_match[4] else hour, minute, second)


def _parse_day(day_text: str, today: date, order: DateOrder | None) -> date:
    if year_first_match := _YEAR_FIRST_PATTERN.fullmatch(day_text):
        return date(*(int(digits) for digits in year_first_match.groups() if digits))
    if year_last_match := _YEAR_LAST_PATTERN.fullmatch(day_text):
        first_text, separator, second_text, year_text = year_last_match.groups()
        year, numbers = _expand_year(year_text, today), (int(first_text), int(second_text))
        month_and_day_by_order = {DateOrder.MONTH_FIRST: numbers, DateOrder.DAY_FIRST: numbers[::-1]}
        order = DateOrder.DAY_FIRST if separator == "." else order
        days = set()
        for candidate_order in [order] if order else DateOrder:
            with suppress(ValueError):
                days.add(date(year, *month_and_day_by_order[candidate_order]))
        if len(days) > 1:
            raise AmbiguousDateError(day_text)
        (day,) = days
        return day
    # Any other word, such as a weekday, is ignored. The month follows the weekday, in case a word could be either.
    *_, month = (
        _get_months_by_name()[word] for word in re.findall(r"[^\W\d]+", day_text) if word in _get_months_by_name()
    )
    first_text, second_text = re.findall(r"\d{1,4}", day_text)
    day_digits, year_text = (second_text, first_text) if len(first_text) == 4 else (first_text, second_text)
    return date(_expand_year(year_text, today), month, int(day_digits))


def _expand_year(year_text: str, today: date) -> int:
    return today.year - (today.year - int(year_text)) % 100 if len(year_text) == 2 else int(year_text)


@cache
def _get_months_by_name() -> dict[str, int]:
    """Map the full and abbreviated month names in each of the game's languages to the month's number."""
    from babel.dates import get_month_names

    return {
        month_name.casefold().rstrip("."): month
        for language in i18n.LANGUAGES
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for month, month_name in get_month_names(width, context, i18n.get_locale(language)).items()
    }
