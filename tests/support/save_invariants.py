"""Invariants of the save file, checked across successive reads."""

from collections import defaultdict

from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.storage.game_scan import iter_all_games
from tests.support.app_harness import run_sql


def get_eligible_person_ids(game):
    """Return the ids of the people whose scorecard in `game` is eligible for unassisted records once full."""
    assisted_seats = game.assisted_seats | game.log.state.seating.assisted_seats
    seat_player_pairs = enumerate(game.log.setup.players)
    return (
        set()
        if game.is_replay
        else {player.person for seat, player in seat_player_pairs if player.person and seat not in assisted_seats}
    )


class SaveInvariantChecker:
    """Reads the save file repeatedly and asserts that each change since the previous read is allowed."""

    def __init__(self, directory):
        self._directory = directory
        self.games = {}
        self.stored_move_lists = defaultdict(set)  # every move list stored for a game, by its start time
        self._check_count = 0
        self._first_check_by_attempt = {}  # number of the check that first found each (person, seed, game id)
        self.erased_game_ids = set()

    def check_save_file(self, expected_changes):
        """Read the save file and assert that every change since the previous call is allowed.

        `expected_changes` holds the tags of the changes that the player requested or was notified of.
        """
        stored_games = list(iter_all_games(self._directory))
        assert all(isinstance(game, SavedGame) for game in stored_games), "a saved game is unreadable"
        previous_games, self.games = self.games, {game.id: game for game in stored_games}
        self._check_count += 1
        missing_games = [game for game in previous_games.values() if game.log.moves and game.id not in self.games]
        assert not missing_games or expected_changes & {"delete", "remove", "erase"}, "a saved game is missing"
        assert not self.erased_game_ids & self.games.keys(), "an erased game was recreated"
        if "erase" in expected_changes:
            self.erased_game_ids |= {game.id for game in missing_games}
            self._first_check_by_attempt.clear()
        for game in stored_games:
            self.stored_move_lists[game.started_at].add(game.log.moves)
            self._check_seats(game)
            if (
                game.id in previous_games
                and game.is_started
                and not expected_changes & {"warning", "seed_repeated", "merge"}
            ):
                seated_person_ids = {player.person for player in game.log.setup.players}
                newly_ineligible_ids = (
                    get_eligible_person_ids(previous_games[game.id]) & seated_person_ids
                ) - get_eligible_person_ids(game)
                assert not newly_ineligible_ids, "a scorecard lost record eligibility without confirmation"
        self._check_first_attempts()

    def _check_seats(self, game):
        person_ids = [player.person for player in game.log.setup.players if player.person]
        assert len(person_ids) == len(set(person_ids)), "one person occupies two seats"
        state = game.log.state
        totals_by_seat = {seat: scorecard.total for seat, scorecard in enumerate(state.scorecards) if scorecard.is_full}
        result_rows = run_sql(self._directory, "SELECT seat, rank, off_record FROM results WHERE game = ?", game.id)
        for seat, rank, is_off_record in (row for row in result_rows if row[0] in totals_by_seat):
            assert rank == 1 + sum(total > totals_by_seat[seat] for total in totals_by_seat.values()), (
                "a full scorecard has the wrong rank"
            )
            assert is_off_record == (seat in state.seating.assisted_seats), (
                "a full scorecard has the wrong record eligibility"
            )

    def _check_first_attempts(self):
        started_games = [game for game in self.games.values() if game.log.moves]
        game_person_pairs = [
            (game, player.person) for game in started_games for player in game.log.setup.players if player.person
        ]
        for game, person_id in game_person_pairs:
            self._first_check_by_attempt.setdefault((person_id, game.log.setup.seed, game.id), self._check_count)
        canonical_ids = dict(run_sql(self._directory, "SELECT id, same_as FROM people"))
        attempts_by_person_and_seed = defaultdict(list)
        for (person_id, seed, game_id), check_number in self._first_check_by_attempt.items():
            attempts_by_person_and_seed[canonical_ids.get(person_id, person_id), seed].append((check_number, game_id))
        eligible_attempts = [
            (person_id, game.log.setup.seed, game.id) for game, person_id in game_person_pairs if not game.is_replay
        ]
        assert len({attempt[:2] for attempt in eligible_attempts}) == len(eligible_attempts), (
            "a person has two eligible attempts at one seed"
        )
        for person_id, seed, game_id in eligible_attempts:
            first_check_number = min(
                check_number
                for check_number, attempted_game_id in attempts_by_person_and_seed[person_id, seed]
                if attempted_game_id == game_id
            )
            assert first_check_number == min(attempts_by_person_and_seed[person_id, seed])[0], (
                "a repeat attempt counts as the first attempt"
            )
