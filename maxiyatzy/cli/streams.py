"""Error handling for writes to standard output."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from maxiyatzy.cli import CommandError


@contextmanager
def handle_output_errors() -> Iterator[None]:
    """Flush standard output on exit and convert `OSError` to `CommandError`, to avoid a traceback at shutdown."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # discard any output that is still buffered
        if isinstance(error, BrokenPipeError):  # the consumer, such as `head`, has closed the pipe
            raise SystemExit(1) from None
        raise CommandError(f"can't use {error.filename or 'the input or output'}: {error.strerror}") from None
