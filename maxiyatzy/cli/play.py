"""`maxiyatzy` with no subcommand: run the game in a window."""

import argparse
import os
import signal
import threading
from contextlib import suppress
from pathlib import Path

import platformdirs

from maxiyatzy.app.windowed import AppOptions, WindowedApp
from maxiyatzy.cli import CommandError, print_error
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.platform.window import NoWindowError
from maxiyatzy.text.player_text import format_notice
from maxiyatzy.webapp.phone.addresses import Endpoint
from maxiyatzy.webapp.phone.host import PhoneHost

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def run_command(options: argparse.Namespace) -> int:
    stop_handler = _StopSignalHandler()
    app = None
    try:
        app = WindowedApp(
            AppOptions(
                options.data_dir,
                options.lang,
                options.seed,
                options.size,
                options.quality,
                options.rules,
                options.players,
                options.real_dice,
                options.challenge or (),
                options.speak,
                options.daily or False,
                options.head_starts,
            )
        )
        for notice in tuple(app.save_service.notices):
            print_error(format_notice(notice, app.save_service.directory))
        game = app.headless.game
        if options.seed is not None and game.log.moves and not (options.daily or options.challenge):
            print_error("--seed has no effect, since a game is in progress")
        if options.invite:
            _invite_phones(app.headless.phone_host, options.invite)
        app.run_main_loop(should_stop=lambda: bool(stop_handler.signal_number))
    except NoWindowError as error:
        raise CommandError(f"can't open a window: {error}.") from None
    except CommandError:
        raise
    except Exception as error:
        message = _log_fatal_error(error)
        print_error(message)
        with suppress(Exception):  # the original failure may also prevent drawing the message
            if app:
                app.show_error(message, should_stop=lambda: bool(stop_handler.signal_number))
        return 1
    finally:
        if app and not app.close():
            print_error(_("The last changes were not saved in {folder}.").format(folder=app.save_service.directory))
    return 128 + stop_handler.signal_number if stop_handler.signal_number else 0


def _invite_phones(phone_host: PhoneHost, endpoint: Endpoint) -> None:
    try:
        phone_host.start_hosting(endpoint)
    except OSError as error:
        raise CommandError(f"can't invite phones on {endpoint}: {os.strerror(error.errno or 0)}.") from None
    with suppress(OSError):  # standard output may be closed
        print(phone_host.invitation_url, flush=True)


class _StopSignalHandler:
    """Records a termination signal, so that the game shuts down cleanly between frames."""

    def __init__(self) -> None:
        self.signal_number = 0
        if threading.current_thread() is threading.main_thread():
            for signal_number in filter(None, (getattr(signal, name, None) for name in _STOP_SIGNALS)):
                if signal.getsignal(signal_number) != signal.SIG_IGN:  # leave ignored signals ignored, as under `nohup`
                    signal.signal(signal_number, self._record_signal)

    def _record_signal(self, signal_number: int, _frame: object) -> None:
        self.signal_number = signal_number


def _log_fatal_error(error: Exception) -> str:
    """Write `error` to the log file and return the message to show to the player."""
    from maxiyatzy.app import error_log

    if log_path := error_log.log_exception(error, Path(platformdirs.user_log_dir("maxiyatzy", appauthor=False))):
        return _(
            "The game has to close, and goes on from your last move when you start it again. The details are in {file}"
        ).format(file=log_path)
    return _("The game has to close: {error}").format(error=repr(error)[:200])
