"""Derives die faces from a hash of the seed and the roll's indices, independently of user input."""

import hashlib
import itertools
import secrets
from collections.abc import Iterable, Iterator
from datetime import date

MAX_DAILY_AGE_DAYS = 3660  # the number of daily games that are playable
SEED_BITS = 40
_UNBIASED_BYTE_LIMIT = 252  # the largest multiple of 6 within a byte; larger values would bias toward low faces


def generate_seed() -> int:
    return secrets.randbits(SEED_BITS)


def derive_daily_seed(day: date) -> int:
    """Return the seed of the daily game on `day`. It is identical for all players and releases."""
    return int.from_bytes(bytes(itertools.islice(_iter_hash_bytes(f"daily/{day.isoformat()}"), SEED_BITS // 8)), "big")


def derive_face(seed: int, seat: int, turn_index: int, roll_index: int, die_index: int) -> int:
    """Return the face of the `die_index`-th rolled die, derived from a hash of `seed` and the indices.

    `seat`, `turn_index`, `roll_index` and `die_index` are zero-based. Saves and shared seeds depend on this function,
    so its output must never change.
    """
    return sample_unbiased_face(_iter_hash_bytes(f"{seed}/{seat}/{turn_index}/{roll_index}/{die_index}"))


def sample_unbiased_face(random_bytes: Iterable[int]) -> int:
    """Return a face from `random_bytes`, using rejection sampling to avoid modulo bias."""
    return next(byte % 6 + 1 for byte in random_bytes if byte < _UNBIASED_BYTE_LIMIT)


def _iter_hash_bytes(hash_key: str) -> Iterator[int]:
    for block_index in itertools.count():
        yield from hashlib.sha256(f"maxiyatzy/{hash_key}/{block_index}".encode("ascii")).digest()
