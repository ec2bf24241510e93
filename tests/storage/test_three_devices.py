"""A seeded stateful test of three devices that play and exchange old and new exports."""

import itertools
import json
import random
from collections import Counter
from datetime import timedelta

import pytest

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.game.commands import AddPlayer, ReplacePlayer, Undo
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.moves import CorrectScore, EndEarly, Leave, Rejoin
from tests.support.app_harness import flush_storage
from tests.support.simulated_device import FakeClock, SimulatedDevice

QUICK_SEED_COUNT = 6
STEP_COUNT = 150
SHORT_RULES = "yatzy,without=one_pair+two_pairs+three_of_a_kind+four_of_a_kind+small_straight+large_straight+full_house"
ACTION_WEIGHTS = {
    "play_turns": 24,
    "start_game": 6,
    "start_daily_game": 4,
    "resume_game": 10,
    "undo_row": 6,
    "correct_score": 5,
    "edit_seating": 8,
    "save_puzzle_answer": 4,
    "rename_person": 3,
    "remove_person": 1.5,
    "delete_game": 2,
    "advance_day": 1,
    "restart_game": 2,
    "export_save": 6,
    "import_save": 14,
    "sync_two_devices": 4,
}


def list_scorecards(device):
    """Return (start time, person id, points by row, corrected rows) for each scorecard on `device`.

    The points include uncounted rows.
    """
    return [
        (saved_game["started"], player["person"], player["card"] | player["uncounted"], player["corrected"])
        for saved_game in device.list_games()
        for player in saved_game["players"]
    ]


def read_comparable_contents(device):
    """Return the games, person names and daily results of `device`, without device-local person ids."""
    normalized_games = [
        saved_game | {"players": [player | {"person": bool(player["person"])} for player in saved_game["players"]]}
        for saved_game in device.list_games()
    ]
    return (
        sorted(json.dumps(saved_game) for saved_game in normalized_games),
        sorted(device.list_person_names()),
        device.read_daily_results(),
    )


class Simulation:
    """Runner of random actions on three simulated devices. Each action applies to `self.device`.

    A rename keeps the name's initial, and a game's players have distinct initials, so no person takes two seats.
    """

    def __init__(self, directory, rng):
        self.rng = rng
        self.clock = FakeClock()
        self.devices = [SimulatedDevice(directory / name, self.clock) for name in "abc"]
        self.device = self.devices[0]
        self.export_paths = []
        self.import_outcome_counts = Counter()
        self._name_numbers = itertools.count()

    def run_step(self):
        if self.rng.random() < 0.35:
            self.device = self.rng.choice(self.devices)
        (action_name,) = self.rng.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()))
        getattr(self, action_name)()
        notice_codes = {notice.code for device in self.devices for notice in device.save_service.notices}
        assert notice_codes <= {NoticeCode.SEED_ALREADY_PLAYED, NoticeCode.FIRST_ATTEMPT_INVALIDATED}

    def play_turns(self):
        self.device.play_turns(self.rng.choice([1, 1, 2, 4, 24]), row_index=self.rng.randrange(3))

    def start_game(self):
        player_names = self._choose_names(self.rng.randint(1, 3))
        self.device.start_game(*player_names, rules=SHORT_RULES, real_dice=self.rng.random() < 0.4)
        self.device.play_turns(1)

    def start_daily_game(self):
        self.device.start_daily_game(self.rng.choice([*self._choose_names(1), "Player 1"]))
        self.device.play_turns(self.rng.choice([1, 19, 20]), row_index=self.rng.randrange(3))

    def resume_game(self):
        game = self.device.game
        if game.repository.suspended_games:
            game.lifecycle.resume_game(self.rng.choice(game.repository.suspended_games))
            flush_storage(game)
            self.device.play_turns(1, row_index=self.rng.randrange(3))

    def undo_row(self):
        self.device.send_command(Undo())

    def correct_score(self):
        state = self.device.game.state
        seat = self.rng.randrange(len(state.scorecards))
        if filled_row_ids := list(state.scorecards[seat].points_by_row):
            row_id = self.rng.choice(filled_row_ids)
            self.device.send_command(
                CorrectScore(seat, row_id, row_id, self.rng.choice(state.scorecard.get_possible_points(row_id)))
            )

    def edit_seating(self):
        players = self.device.game.setup.players
        if any(player.name.startswith(("Player", "Guest")) for player in players):
            return
        seat = self.rng.randrange(len(players))
        commands = [Leave(seat), Rejoin(seat), EndEarly()]
        for name in self._choose_names(1):
            if all(name[0] != player.name[0] for player in players):
                commands += [AddPlayer(Player(name)), ReplacePlayer(len(players) - 1, Player(name))]
        self.device.send_command(self.rng.choice(commands))

    def save_puzzle_answer(self):
        game = self.device.game
        if game.people.active_people:
            puzzle_key = f"day/{self.clock().date()}/{self.rng.randrange(2)}"
            game.repository.save_puzzle_answer(
                self.rng.choice(game.people.active_people).id, puzzle_key, self.rng.random() < 0.5
            )

    def rename_person(self):
        if person_names := self.device.list_person_names():
            old_name = self.rng.choice(person_names)
            self.device.rename_person(old_name, f"{old_name[0]}x{next(self._name_numbers)}")

    def remove_person(self):
        if person_names := self.device.list_person_names():
            self.device.remove_person(self.rng.choice(person_names))

    def delete_game(self):
        if self.device.game.saved_game.is_started:
            self.device.delete_active_game()

    def advance_day(self):
        self.clock.start += timedelta(days=1)
        for device in self.devices:
            flush_storage(device.game)

    def restart_game(self):
        self.device.restart_game()

    def export_save(self):
        self.export_paths.append(self.device.export_save())

    def import_save(self):
        self.export_paths.append(self.rng.choice(self.devices).export_save())
        self._import_and_verify(
            self.device, self.rng.choice([self.export_paths[-1], self.rng.choice(self.export_paths)])
        )

    def sync_two_devices(self):
        first_device, second_device = self.rng.sample(self.devices, 2)
        self._import_and_verify(first_device, second_device.export_save())
        self._import_and_verify(second_device, first_device.export_save())
        assert read_comparable_contents(first_device) == read_comparable_contents(second_device)

    def verify_restore(self, directory):
        empty_device = SimulatedDevice(directory, self.clock)
        empty_device.import_save(self.device.export_save())
        assert sorted(map(json.dumps, empty_device.list_games())) == sorted(map(json.dumps, self.device.list_games()))
        assert (empty_device.list_person_names(), empty_device.read_daily_results()) == (
            self.device.list_person_names(),
            self.device.read_daily_results(),
        )

    def _choose_names(self, name_count):
        known_names = self.device.list_person_names()
        initials = self.rng.sample("ABCD", name_count)
        return [next((name for name in known_names if name[0] == initial), initial) for initial in initials]

    def _import_and_verify(self, device, export_path):
        scorecards_before_import = list_scorecards(device)
        import_summary = device.import_save(export_path)
        self.import_outcome_counts.update(
            diverged=len(import_summary.diverged_games), extended=import_summary.extended_game_count
        )
        new_scorecards = list_scorecards(device)
        for started_at, person_id, points_by_row, _ in scorecards_before_import:
            owner_id = person_id and device.game.people.people_by_id[person_id].canonical_id
            assert not points_by_row or any(
                imported_started_at == started_at
                and owner_id in (None, imported_person_id)
                and (corrected_rows or points_by_row.items() <= imported_points.items())
                and len(imported_points) >= len(points_by_row)
                for imported_started_at, imported_person_id, imported_points, corrected_rows in new_scorecards
            ), f"the import lost the rows {points_by_row}"
        self._verify_daily_results(device)
        database_dump = device.dump_database()
        device.import_save(export_path)
        assert device.dump_database() == database_dump, "a second import has changed the save"

    def _verify_daily_results(self, device):
        first_attempt_games = [saved_game for saved_game in device.list_games() if not saved_game["replayed"]]
        seed_person_pairs = [
            (saved_game["seed"], seat["person"])
            for saved_game in first_attempt_games
            for seat in saved_game["players"]
            if seat["person"]
        ]
        assert len(seed_person_pairs) == len(set(seed_person_pairs)), "a person has two first attempts at one seed"
        daily_results_by_name = device.read_daily_results()
        for saved_game in first_attempt_games:
            if saved_game["day"]:
                (player,) = saved_game["players"]
                totals_by_day = {
                    day.isoformat(): total for day, total in daily_results_by_name[player["name"]][0].items()
                }
                assert totals_by_day[saved_game["day"]] in (None, player["total"] if saved_game["finished"] else None)


@pytest.mark.parametrize(
    "seed",
    [*range(QUICK_SEED_COUNT), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(QUICK_SEED_COUNT, 200))],
)
def test_imports_lose_no_row_are_idempotent_and_converge(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr("maxiyatzy.storage.database.SYNCHRONOUS_MODE", "OFF")
    monkeypatch.setattr("maxiyatzy.rules.dice_rng.generate_seed", lambda: rng.getrandbits(40))
    monkeypatch.setattr("secrets.token_hex", lambda _byte_count: f"{rng.getrandbits(64):016x}")
    simulation = Simulation(tmp_path, rng)
    for _ in range(STEP_COUNT):
        simulation.run_step()
    simulation.sync_two_devices()
    simulation.verify_restore(tmp_path / "empty")
    assert simulation.import_outcome_counts["diverged"] + simulation.import_outcome_counts["extended"] > 0, (
        "no game was played on two devices"
    )
