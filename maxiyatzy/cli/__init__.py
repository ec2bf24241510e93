"""The command-line interface. Each subcommand is a lazily imported module with a `run_command` function."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argparse import Namespace

_INTERRUPTED_EXIT_CODE = 130


class CommandError(Exception):
    """Raised when a subcommand fails. The message states the cause and is printed to standard error."""


def main(arguments: Sequence[str] | None = None) -> int:
    # The solver's matrices are so small that extra BLAS threads would only busy-wait and take a core from rendering.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return _run_subcommand(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED_EXIT_CODE
    except CommandError as error:
        print_error(str(error))
        return 1


def print_error(message: str) -> None:
    if sys.stderr:  # with `file=None`, `print` would write to standard output
        print(f"maxiyatzy: {message}", file=sys.stderr)


def load_subcommand(arguments: Sequence[str] | None) -> tuple["Namespace", Callable[["Namespace"], int | None]]:
    """Parse `arguments` and return the options and the subcommand's `run_command`.

    The imports are local, so that Ctrl+C during them also exits without a traceback.
    """
    with _pause_gc():
        from maxiyatzy.cli import arguments as argument_parsing
        from maxiyatzy.cli.streams import handle_output_errors

        with handle_output_errors():
            options = argument_parsing.parse_arguments(arguments)
        # Static imports, because the packaged build discovers modules by analysing import statements.
        match options.command:
            case "games":
                from maxiyatzy.cli.games import run_command
            case "export" | "import":
                from maxiyatzy.cli.export_import import run_command
            case "advise":
                from maxiyatzy.cli.advise import run_command
            case "simulate":
                from maxiyatzy.cli.simulate import run_command
            case "benchmark":
                from maxiyatzy.cli.benchmark import run_command
            case _:
                from maxiyatzy.cli.play import run_command as run_game

                gc.freeze()  # modules live until exit, so exclude them from garbage collection during frames
                return options, run_game
        return options, run_command


def _run_subcommand(arguments: Sequence[str] | None) -> int:
    from maxiyatzy.cli.streams import handle_output_errors

    options, run_command = load_subcommand(arguments)
    if not options.command:
        return run_command(options) or 0
    if sys.stdout is None:
        raise CommandError("standard output is closed")
    with handle_output_errors():
        run_command(options)
    return 0


@contextmanager
def _pause_gc() -> Iterator[None]:
    """Disable garbage collection inside the block. Imports create little garbage, so collecting only slows startup."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
