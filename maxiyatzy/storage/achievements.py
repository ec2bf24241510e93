"""Achievements of all local players. They are derived from the results and never stored."""

import sqlite3
from dataclasses import dataclass

from maxiyatzy.entities.results import FLAWLESS_ACCURACY, Achievement
from maxiyatzy.rules import RULESETS
from maxiyatzy.storage.people import CANONICAL_PERSON_SQL
from maxiyatzy.storage.queries import ELIGIBLE_RESULT_SQL, Query

MANY_GAMES_THRESHOLD = 25
HIGH_SCORE_THRESHOLD = 500
_DAYS_PER_WEEK = 7


def _build_bot_win_condition(bot_level: str) -> str:
    return f"""NOT assisted AND EXISTS (
        SELECT 1 FROM results AS other JOIN seats USING (game, seat) WHERE other.game = results.game
        AND seats.bot = '{bot_level}' AND NOT other.off_record AND other.total < results.total)"""


# House rules could make these achievements trivial.
_UNASSISTED_STANDARD_RULES_SQL = f"NOT assisted AND rules IN ({', '.join(map(repr, RULESETS))})"
# Maxi Yatzy is the last row of a six-dice scorecard, unless the rule set text excludes it.
_HAS_MAXI_YATZY_SQL = "rules GLOB 'maxi*' AND NOT instr(rules || ',', 'maxi_yatzy,') AND substr(points, -1) != x'00'"

# The condition that a person's `results` row must meet. `points` has a zero byte for each row that scored 0.
_SQL_CONDITIONS = {
    Achievement.FIRST_GAME: "1",
    Achievement.BONUS: "bonus > 0",
    Achievement.MAXI_YATZY: _HAS_MAXI_YATZY_SQL,
    Achievement.MULTIPLAYER: "(SELECT count(*) FROM seats WHERE seats.game = results.game AND seats.bot = '') > 1",
    Achievement.BEAT_EASY: _build_bot_win_condition("easy"),
    Achievement.BEAT_MEDIUM: _build_bot_win_condition("medium"),
    Achievement.BEAT_HARD: _build_bot_win_condition("hard"),
    Achievement.BEAT_PERFECT: _build_bot_win_condition("perfect"),
    Achievement.HIGH_SCORE: f"{_UNASSISTED_STANDARD_RULES_SQL} AND total >= {HIGH_SCORE_THRESHOLD}",
    Achievement.NO_ZERO: f"{_UNASSISTED_STANDARD_RULES_SQL} AND NOT instr(points, x'00')",
    Achievement.NO_MISTAKE: f"{_UNASSISTED_STANDARD_RULES_SQL} AND accuracy BETWEEN {FLAWLESS_ACCURACY} AND 1",
}


@dataclass(frozen=True)
class UnlockedAchievementsQuery(Query[dict[Achievement, str]]):
    """Maps each unlocked achievement to the finish time of the first game that earned it."""

    def execute_query(self, connection: sqlite3.Connection) -> dict[Achievement, str]:
        select_list_sql = ", ".join(
            f"min(CASE WHEN {condition} THEN finished END)" for condition in _SQL_CONDITIONS.values()
        )
        timestamps = connection.execute(f"SELECT {select_list_sql} FROM results WHERE {ELIGIBLE_RESULT_SQL}").fetchone()
        unlock_times = dict(zip(_SQL_CONDITIONS, timestamps, strict=True))
        many_games_query = (
            f"SELECT DISTINCT finished FROM results WHERE {ELIGIBLE_RESULT_SQL} ORDER BY 1 LIMIT 1 OFFSET "
            f"{MANY_GAMES_THRESHOLD - 1}"
        )
        (unlock_times[Achievement.MANY_GAMES],) = connection.execute(many_games_query).fetchone() or (None,)
        (unlock_times[Achievement.WEEK_STREAK],) = connection.execute(_WEEK_STREAK_SQL).fetchone()
        return {
            achievement: unlock_times[achievement]
            for achievement in Achievement
            if isinstance(unlock_times[achievement], str)
        }


@dataclass(frozen=True)
class AchievementEarnersQuery(Query[dict[Achievement, list[str]]]):
    """Maps each achievement to the ids of the people who have met its condition themselves."""

    def execute_query(self, connection: sqlite3.Connection) -> dict[Achievement, list[str]]:
        aggregates = {
            **{achievement: f"max({condition})" for achievement, condition in _SQL_CONDITIONS.items()},
            Achievement.MANY_GAMES: f"count(*) >= {MANY_GAMES_THRESHOLD}",
        }
        person_rows = connection.execute(
            f"""SELECT {CANONICAL_PERSON_SQL}, {", ".join(aggregates.values())} FROM results
                WHERE {ELIGIBLE_RESULT_SQL} GROUP BY 1 ORDER BY min(finished)"""
        ).fetchall()
        earner_ids = {
            achievement: [person_row[0] for person_row in person_rows if person_row[column_index]]
            for column_index, achievement in enumerate(aggregates, 1)
        }
        streak_rows = connection.execute(f"SELECT DISTINCT person_id FROM {_WEEK_ENDING_DAYS_SQL}")
        return {**earner_ids, Achievement.WEEK_STREAK: [person_id for (person_id,) in streak_rows]}


_WEEK_ENDING_DAYS_SQL = f"""(
        SELECT day, game, person_id, julianday(day) - lag(julianday(day), {_DAYS_PER_WEEK - 1})
                                     OVER (PARTITION BY person_id ORDER BY day) AS span
        FROM (SELECT day, game, {CANONICAL_PERSON_SQL} AS person_id FROM days
              WHERE total IS NOT NULL GROUP BY person_id, day)
    ) WHERE span = {_DAYS_PER_WEEK - 1}"""
# A daily total outlives its game. If the game was deleted, noon on that day is used as the timestamp.
_WEEK_STREAK_SQL = f"""
    SELECT min(coalesce((SELECT finished FROM games WHERE id = game), day || 'T12:00:00'))
    FROM {_WEEK_ENDING_DAYS_SQL}"""
