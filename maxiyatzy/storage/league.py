"""Computes the league from played, entered and shared games. Bots are left out, and guests get no line."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from maxiyatzy.entities.league import League, LeagueLine, get_league_key
from maxiyatzy.entities.people import GUEST_NAME, PeopleById
from maxiyatzy.entities.results import HeadToHead
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage import people, shared_results
from maxiyatzy.storage.entered_games import VALID_ENTERED_RESULT_SQL
from maxiyatzy.storage.multiplayer_queries import IS_DUPLICATE_FORK_SQL
from maxiyatzy.storage.queries import Query
from maxiyatzy.storage.results import VALID_RESULT_SQL


class _Match(NamedTuple):
    """One game, or one set of shared dice."""

    local_time: str
    rules: str
    # (league key, sort key, total) for each human. The key is empty for a guest, the lowest sort key wins, and the
    # total is None unless the scorecard is full.
    seats: list[tuple[str, int, int | None]]


@dataclass(frozen=True)
class LeagueQuery(Query[League | None]):
    """Returns the league of the games from `first_day` on, or None if there are none. A tie is a win for each."""

    first_day: date = date.min

    def execute_query(self, connection: sqlite3.Connection) -> League | None:
        people_by_id = people.read_people(connection)
        players_by_key = {person.id: person.player for person in people_by_id.values() if person.is_active}
        first_day = self.first_day.isoformat()
        played_query = f"""
            SELECT game, datetime(finished, 'localtime'), rules, person, rank, CASE WHEN NOT off_record THEN total END
            FROM results WHERE NOT bot AND NOT unranked AND {VALID_RESULT_SQL} AND game IN (
                SELECT game FROM results WHERE seat = 1 AND date(finished, 'localtime') >= ?
                    AND NOT ({IS_DUPLICATE_FORK_SQL}))
            ORDER BY game"""
        entered_query = f"""
            SELECT game, started, rules, person, -total - head_start, CASE WHEN NOT ended_early THEN total END
            FROM entered_results WHERE bot = '' AND started >= ? AND {VALID_ENTERED_RESULT_SQL} ORDER BY rowid"""
        matches = [
            *_iter_row_matches(connection.execute(played_query, (first_day,)), people_by_id),
            *_iter_row_matches(connection.execute(entered_query, (first_day,)), people_by_id),
            *_iter_shared_matches(connection, people_by_id, players_by_key),
        ]
        valid_matches = (
            match
            for match in matches
            if len(match.seats) > 1 and match.local_time >= first_day and ruleset_text.is_canonical_text(match.rules)
        )
        return _build_league(sorted(valid_matches, key=attrgetter("local_time")), players_by_key)


def _iter_row_matches(
    rows: Iterable[tuple[str, str, str, str, int, int]], people_by_id: PeopleById
) -> Iterator[_Match]:
    canonical_ids = {person.id: person.canonical_id for person in people_by_id.values()}
    for (_, local_time, rules_id), seat_rows in groupby(rows, itemgetter(0, 1, 2)):
        yield _Match(local_time, rules_id, [(canonical_ids.get(row[3], ""), row[4], row[5]) for row in seat_rows])


def _iter_shared_matches(
    connection: sqlite3.Connection, people_by_id: PeopleById, players_by_key: dict[str, Player]
) -> Iterator[_Match]:
    """Yield a match for each set of shared dice, and add the named friends to `players_by_key`."""
    for seed, rules_id in connection.execute(shared_results.SHARED_DICE_SQL).fetchall():
        local_time, standings = shared_results.read_standings(connection, seed, rules_id, people_by_id)
        seats: list[tuple[str, int, int | None]] = []
        for player, total, rank in standings:
            league_key = "" if player.name in ("", GUEST_NAME) else get_league_key(player)
            if league_key:
                players_by_key.setdefault(league_key, player)
            seats.append((league_key, rank, total))
        yield _Match(local_time, rules_id, seats)


def _build_league(matches: list[_Match], players_by_key: dict[str, Player]) -> League | None:
    """Tally `matches`, which are sorted oldest first. Returns None if none has a player in `players_by_key`."""
    rules_counts = Counter(match.rules for match in reversed(matches))
    main_rules_id = max(rules_counts, key=rules_counts.__getitem__, default="")
    game_counts: Counter[str] = Counter()
    win_counts: Counter[str] = Counter()
    totals_by_key: dict[str, list[int]] = defaultdict(list)
    # Most games repeat a few finishing orders, so each order's pairs are tallied only once.
    order_counts: Counter[tuple[tuple[str, int], ...]] = Counter()
    finishing_order: tuple[tuple[str, int], ...] = ()
    for match in matches:
        sort_keys = sorted(sort_key for _, sort_key, _ in match.seats)
        ranks_by_key = {key: sort_keys.index(sort_key) for key, sort_key, _ in match.seats if key in players_by_key}
        finishing_order = tuple(sorted(ranks_by_key.items()))
        order_counts[finishing_order] += 1
        for key, _, total in match.seats:
            if total is not None and match.rules == main_rules_id:
                totals_by_key[key].append(total)
    outcomes: dict[str, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    for order, match_count in order_counts.items():
        for key, rank_index in order:
            game_counts[key] += match_count
            win_counts[key] += match_count * (rank_index == 0)
            for other_key, other_index in order:
                if other_key != key:
                    outcomes[key][other_key][(rank_index < other_index) - (rank_index > other_index)] += match_count
    lines = [
        LeagueLine(
            players_by_key[key],
            win_counts[key],
            game_count,
            int(sum(totals) / len(totals) + 0.5) if (totals := totals_by_key[key]) else None,
            max(totals, default=None),
            {other_key: HeadToHead(counts[1], counts[0], counts[-1]) for other_key, counts in outcomes[key].items()},
        )
        for key, game_count in game_counts.items()
    ]
    if not lines:
        return None
    lines.sort(key=lambda line: (-line.win_count, -(line.average or 0), line.player.name))
    champions = [players_by_key[key] for key, rank_index in finishing_order if rank_index == 0]
    latest_day = date.fromisoformat(matches[-1].local_time[:10])
    return League(lines, champions, latest_day, main_rules_id, len(rules_counts) > 1)
