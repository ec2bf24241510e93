import itertools
from collections import Counter

import pytest

from maxiyatzy.rules import dice_rng

pytestmark = pytest.mark.xdist_group("faces")  # one worker computes the `faces` fixture once

# Chi-square critical values at p = 0.001, for 5 and 35 degrees of freedom.
FACE_CRITICAL_VALUE, PAIR_CRITICAL_VALUE = 20.52, 66.62


def compute_chi_square(observations, category_count):
    observed_counts = Counter(observations)
    expected_count = sum(observed_counts.values()) / category_count
    return (
        sum((observed_count - expected_count) ** 2 / expected_count for observed_count in observed_counts.values())
        + (category_count - len(observed_counts)) * expected_count
    )


@pytest.fixture(scope="module")
def faces():
    """Return faces in game order for 1,000 seeds, 20 turns, 5 rolls and 6 dice."""
    coordinates = itertools.product(range(1000), range(20), range(5), range(6))
    return [
        dice_rng.derive_face(seed, 0, turn_index, roll_index, die_index)
        for seed, turn_index, roll_index, die_index in coordinates
    ]


def test_600_000_faces_are_uniformly_distributed(faces):
    assert len(faces) == 600_000
    assert compute_chi_square(faces, 6) < FACE_CRITICAL_VALUE


@pytest.mark.parametrize("lag", [1, 6, 30, 600], ids=["next die", "next roll", "next turn", "next seed"])
def test_face_pairs_are_independent(faces, lag):
    pair_start_indices = (index for index in range(len(faces)) if index // lag % 2 == 0)
    assert (
        compute_chi_square(((faces[index], faces[index + lag]) for index in pair_start_indices), 36)
        < PAIR_CRITICAL_VALUE
    )


def test_chi_square_check_detects_modulo_bias():
    assert (
        compute_chi_square((byte % 6 for byte in itertools.islice(itertools.cycle(range(256)), 600_000)), 6)
        > FACE_CRITICAL_VALUE
    )


def test_rejection_sampling_maps_bytes_uniformly():
    assert Counter(dice_rng.sample_unbiased_face([byte]) for byte in range(252)) == dict.fromkeys(range(1, 7), 42)
    assert (dice_rng.sample_unbiased_face([0]), dice_rng.sample_unbiased_face([255, 252, 251])) == (1, 6)


def test_seeded_faces_match_golden_values():
    assert [dice_rng.derive_face(2026, 0, 0, 0, die_index) for die_index in range(6)] == [5, 1, 1, 3, 6, 2]
    assert [dice_rng.derive_face(2**40 - 1, 1, 19, 40, die_index) for die_index in range(6)] == [2, 3, 4, 6, 6, 4]
