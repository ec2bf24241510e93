"""Tuning of glibc's allocator, which otherwise retains large blocks after they are freed. Elsewhere it does nothing."""

import ctypes
import sys

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_MIN_MAPPED_BLOCK_BYTES = 3 * 2**20  # just below the size of a Bullet world's pool of contact manifolds
_MAX_FREE_TOP_BYTES = 32 * 2**20  # more than a software renderer allocates and frees in one frame


def configure_heap() -> None:
    """Keep large blocks out of the heap, so that freeing one returns it to the system.

    By default glibc moves blocks of a size into the heap once it has freed one. Every shake and every throw creates a
    Bullet world, and the heap would grow by 4 MB whenever a small allocation had split the previous world's block.
    """
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _MIN_MAPPED_BLOCK_BYTES)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, _MAX_FREE_TOP_BYTES)  # the first call stops glibc from adapting this too


def trim_heap() -> None:
    """Return the heap's free pages to the system."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(function_name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), function_name, None)):
        function(*arguments)
