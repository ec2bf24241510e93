"""Tests of reading games from the CSV files that spreadsheets save."""

from datetime import date

import pytest

from maxiyatzy.entities.import_summary import ImportErrorCode, ImportRejectedError
from maxiyatzy.repository import date_parsing, game_csv

TODAY = date(2026, 12, 25)
EXPECTED_GAMES = [("2019-02-03", {"Åsa": 312, "Bo": 280}), ("2019-12-24", {"Åsa": 290, "Bo": 401})]


@pytest.fixture
def read_csv(tmp_path):
    def read_games(csv_text, encoding="utf-8"):
        (tmp_path / "games.csv").write_bytes(csv_text.encode(encoding))
        return [
            (str(game.started_at.date()), dict(zip((player.name for player in game.players), game.totals, strict=True)))
            for game in game_csv.read_games(tmp_path / "games.csv", "maxi", today=TODAY)
        ]

    return read_games


@pytest.mark.parametrize(
    "csv_text",
    [
        "date,name,total\n2019-02-03,Åsa,312\n2019-02-03,Bo,280\n2019-12-24,Åsa,290\n2019-12-24,Bo,401",
        "\ufeffYatzy, 2019;;\r\n;;\r\nDatum;Namn;Poäng\r\n3.2.2019;Åsa;312,0\r\n;Bo;280\r\n;;\r\n"
        "24.12.19;Åsa;290\r\n;Bo;401\r\n;Summa;1283\r\n",
        "Score\t Player \tDate\n312\tÅsa\t2/3/2019\n290\tÅsa\t12/24/2019\n280\tBo\t2/3/2019\n401\tBo\t12/24/2019\n",
        'game,date,name,total\n1,3/2/19,"Åsa",312\n,,Bo,280\ngame,date,name,total\n1,24/12/19,Åsa,290\n1,,Bo,401\n',
    ],
    ids=["plain", "title and empty cells", "month first and sorted by name", "day first and repeated header"],
)
def test_spreadsheet_variants_give_same_games(read_csv, csv_text):
    assert read_csv(csv_text) == EXPECTED_GAMES


@pytest.mark.parametrize(
    "date_text",
    [
        "2019-12-24 19:05:00", "2019/12/24", "20191224", "2019-12-24T19:05:00Z", "24.12.2019 klo 19.05", "24/12/19",
        "12/24/2019 7:05 PM", "24-Dec-19", "Tuesday, December 24, 2019", "24. joulukuuta 2019", "43823", "43823,8",
    ],
)  # fmt: skip
def test_date_spellings_give_same_day(date_text):
    assert date_parsing.parse_date(date_text, TODAY).date() == date(2019, 12, 24)


def test_repeated_names_on_one_date_are_consecutive_games(read_csv):
    csv_text = "date,name,total\n2019-12-24,Åsa,1\n,Bo,2\n,Bo,3\n,Åsa,4"
    assert [totals for _, totals in read_csv(csv_text)] == [{"Åsa": 1, "Bo": 2}, {"Åsa": 4, "Bo": 3}]


@pytest.mark.parametrize(
    ("row_text", "expected_code", "expected_detail"),
    [
        ("01/02/2019,Bo,280", ImportErrorCode.AMBIGUOUS_DATE, "01/02/2019"),
        ("2091-01-01,Bo,280", ImportErrorCode.INVALID_DATE, "2091-01-01"),
        ("Christmas,Bo,280", ImportErrorCode.INVALID_DATE, "Christmas"),
        ("2019-12-24,Bo,31.5", ImportErrorCode.INVALID_NUMBER, "31.5"),
        ("2019-12-24,Bo,", ImportErrorCode.INVALID_NUMBER, ""),
        ("2019-12-24,,280", ImportErrorCode.MISSING_NAME, ""),
        ("2019-12-24,Åsa,280\n,Bo,1", ImportErrorCode.AMBIGUOUS_GAME, "Åsa"),
    ],
)
def test_invalid_row_is_rejected_with_line_and_value(read_csv, row_text, expected_code, expected_detail):
    with pytest.raises(ImportRejectedError) as exc_info:
        read_csv(f"Title\ndate,name,total\n2019-12-24,Åsa,312\n{row_text}")
    error = exc_info.value
    assert (error.error_code, error.line_number, error.detail) == (expected_code, 4, expected_detail)


def test_other_encoding_and_too_many_names_are_rejected(read_csv):
    with pytest.raises(ImportRejectedError, match="CSV UTF-8"):
        read_csv("date,name,total\n2019-12-24,Åsa,312", "cp1252")
    with pytest.raises(ImportRejectedError, match="more than 200"):
        read_csv("date,name,total\n" + "".join(f"2019-12-24,N{index},1\n" for index in range(201)))
