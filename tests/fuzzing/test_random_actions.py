"""Stateful fuzz test. `action_fuzzer.py` and `save_invariants.py` in `tests/support` assert the invariants.

A row is scored only on the scorecard that its sender saw. Undo restores the exact previous state. A scorecard loses
record eligibility only after a warning or a notice. Nothing displayed as saved is lost.
"""

import itertools
import random
from contextlib import closing

import pytest

from tests.support.action_fuzzer import ActionFuzzer

QUICK_SEEDS = range(24)
STEP_COUNT = 300


@pytest.mark.parametrize(
    "seed", [*QUICK_SEEDS, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(24, 200))]
)
def test_random_actions_preserve_invariants(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    id_counter = itertools.count()
    monkeypatch.setattr("maxiyatzy.storage.database.SYNCHRONOUS_MODE", "OFF")
    monkeypatch.setattr("maxiyatzy.rules.dice_rng.generate_seed", lambda: rng.getrandbits(40))
    monkeypatch.setattr("secrets.token_hex", lambda _byte_count: f"{next(id_counter):016x}")
    with closing(ActionFuzzer(tmp_path, rng)) as fuzzer:
        for _ in range(STEP_COUNT):
            fuzzer.run_random_action()
        fuzzer.check_head_to_head()
        assert len(fuzzer.accepted_command_types) >= 5, "too few command types were accepted"
