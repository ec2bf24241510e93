"""A progress bar for the subcommands that go through every game."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from maxiyatzy.entities.import_summary import ProgressCallback, ignore_progress

_DELAY_S = 0.5  # a quicker command shows no bar


@contextmanager
def show_progress(is_enabled: bool = True) -> Iterator[ProgressCallback]:
    """Yield a callback that draws a bar on standard error, if `is_enabled` and that is a terminal."""
    if not (is_enabled and sys.stderr and sys.stderr.isatty()):
        yield ignore_progress
        return
    from tqdm import tqdm

    with tqdm(unit="game", delay=_DELAY_S, leave=False) as progress_bar:

        def update_bar(processed_count: int, total_count: int) -> None:
            progress_bar.total = total_count
            progress_bar.update(processed_count - progress_bar.n)
            if processed_count == total_count:  # clears the line before the command's own output
                progress_bar.close()

        yield update_bar
