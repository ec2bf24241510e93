"""Definitions of the command-line flags and subcommands, and parsers for their values."""

import argparse
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn

import platformdirs

from maxiyatzy import __version__
from maxiyatzy.cli import print_error
from maxiyatzy.common import i18n
from maxiyatzy.repository.settings import SETTING_SPECS
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.catalog import RULESETS
from maxiyatzy.rules.dice_rng import MAX_DAILY_AGE_DAYS, SEED_BITS
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.game_log import Challenge, Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.seating import BOT_LEVELS

if TYPE_CHECKING:
    from maxiyatzy.webapp.phone.addresses import Endpoint

_MIN_WINDOW_SIDE = 240
_MAX_WINDOW_SIDE = 8192
_MAX_GAMES = 1_000_000
_RULES_HELP = f"one of {', '.join(RULESETS)}, and any house rules, as in yatzy,order=forced,bonus=50@42"
# The flags that may precede a subcommand, and the subcommands that use each.
_SUBCOMMANDS_BY_FLAG = {
    "--data-dir": ("games", "export", "import"),
    "--seed": ("simulate",),
    "--rules": ("advise", "simulate"),
    "--players": (),
    "--head-start": (),
    "--real-dice": (),
    "--challenge": (),
    "--daily": (),
    "--invite": (),
    "--speak": (),
    "--lang": (),
    "--size": (),
    "--quality": (),
}


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Parse `arguments`. A flag with no effect causes only a warning, since older versions accepted it."""
    values_by_flag: dict[str, list[object]] = {}
    parser = _build_parser(values_by_flag)
    options = parser.parse_args(arguments)
    options.head_starts = ()
    if options.head_start is not None and not options.command and not _find_overriding_flag("--head-start", options):
        options.head_starts = _parse_head_starts(parser, options)
    for flag, is_set in (("--real-dice", options.real_dice), ("--speak", options.speak)):
        if is_set:
            values_by_flag[flag] = [True]
    for flag, flag_values in values_by_flag.items():
        if options.command and options.command not in _SUBCOMMANDS_BY_FLAG.get(flag, (options.command,)):
            print_error(f"{flag} has no effect on {options.command}")
        elif not options.command and (overriding_flag := _find_overriding_flag(flag, options)):
            print_error(
                f"{flag} has no effect with {overriding_flag}" + ", but for its first person" * (flag == "--players")
            )
        elif flag == "--separator" and not options.csv:
            print_error("--separator has no effect without --csv")
        elif any(value != flag_values[-1] for value in flag_values):
            print_error(f"{flag} is given more than once, and only the last counts")
    if "data_dir" not in options:
        options.data_dir = Path(platformdirs.user_data_dir("maxiyatzy", appauthor=False))
    return options


def _find_overriding_flag(flag: str, options: argparse.Namespace) -> str:
    """Return "--challenge" or "--daily" if it is set in `options` and overrides `flag`, else "".

    Each of them determines the whole game setup except the player.
    """
    overriding_flag = "--challenge" if options.challenge else "--daily" if options.daily else ""
    is_single_human = len(options.players) == 1 and not options.players[0].bot
    is_setup_flag = flag in ("--seed", "--rules", "--real-dice", "--head-start", "--daily")
    is_overridable = is_setup_flag or (flag == "--players" and not is_single_human)
    return overriding_flag if is_overridable and flag != overriding_flag else ""


def _build_parser(values_by_flag: dict[str, list[object]]) -> argparse.ArgumentParser:
    class RecordingStoreAction(argparse.Action):
        """Stores a flag's value and appends it to `values_by_flag`."""

        def __call__(self, _parser: object, options: argparse.Namespace, value: object, _flag: object = None) -> None:
            setattr(options, self.dest, value)
            if self.option_strings:
                values_by_flag.setdefault(self.option_strings[0], []).append(value)

    class _Parser(argparse.ArgumentParser):
        """An argument parser that reports errors in one line."""

        def __init__(self, **parser_options: Any) -> None:
            super().__init__(**parser_options)
            self.register("action", None, RecordingStoreAction)

        def error(self, message: str) -> NoReturn:
            self.exit(2, f"maxiyatzy: {message} (see {self.prog} --help)\n")

        def _print_message(self, message: str, file: "IO[str] | None" = None) -> None:  # type: ignore[override]
            """Write `message` to `file`. Unlike argparse's implementation, this propagates write errors."""
            if file:
                file.write(message)

    # The default is suppressed, so that the flag works both before and after a subcommand.
    common_parser = _Parser(add_help=False, argument_default=argparse.SUPPRESS)
    common_parser.add_argument(
        "--data-dir", type=_parse_directory, metavar="DIR", help="where games and settings are saved"
    )
    parser = _Parser(
        prog="maxiyatzy", description="Six dice, a soap bubble and a floating island.", parents=[common_parser]
    )
    parser.add_argument(
        "--lang", type=_parse_language, metavar="|".join(i18n.LANGUAGES), help="the language, for this run"
    )
    parser.add_argument("--seed", type=_parse_seed, metavar="N", help="replay these dice, if no game is in progress")
    parser.add_argument("--rules", type=_parse_rules, metavar="TEXT", help=f"start a new game: {_RULES_HELP}")
    parser.add_argument(
        "--players",
        type=_parse_players,
        default=(),
        metavar="LIST",
        help='start a new game for these, as in "Ann,Bo,bot:easy"',
    )
    parser.add_argument(
        "--head-start", metavar="LIST", help='points that some of --players start with, as in "Ann=40,Bo=15"'
    )
    parser.add_argument("--real-dice", action="store_true", help="start a new game that keeps score for real dice")
    parser.add_argument("--challenge", type=_parse_challenge, metavar="TEXT", help="play a friend's challenge")
    parser.add_argument(
        "--daily",
        nargs="?",
        const=True,
        type=_parse_daily_date,
        metavar="DATE",
        help="open today's daily game, or a missed day's",
    )
    parser.add_argument(
        "--invite", type=_parse_endpoint, metavar="ADDRESS[:PORT]", help="invite phones, and print their link"
    )
    parser.add_argument("--speak", action="store_true", help="read the game aloud, for this run")
    parser.add_argument("--size", type=_parse_window_size, metavar="WxH", help="the window's size, such as 1280x720")
    parser.add_argument(
        "--quality", type=_normalize_choice, choices=list(SETTING_SPECS["quality"].choices), help="for this run"
    )
    parser.add_argument("--version", action="version", version=f"maxiyatzy {__version__}")
    subparsers = parser.add_subparsers(dest="command", title="commands")
    games_parser = subparsers.add_parser("games", parents=[common_parser], help="list the saved games, newest first")
    format_group = games_parser.add_mutually_exclusive_group()
    format_group.add_argument("--json", action="store_true", help="as JSON")
    format_group.add_argument("--csv", action="store_true", help="for a spreadsheet, a line for each player")
    games_parser.add_argument(
        "--separator", choices=(",", ";"), metavar=",|;", help="of the CSV (default: by your region)"
    )
    transfer_commands = {
        "export": "write every game and person to a file",
        "import": "add the games and people of an export, a save file or a CSV file",
    }
    for command_name, help_text in transfer_commands.items():
        transfer_parser = subparsers.add_parser(command_name, parents=[common_parser], help=help_text)
        transfer_parser.add_argument("file", type=_parse_path, metavar="FILE")
    advise_parser = subparsers.add_parser("advise", help="rank the moves of a position, as perfect play would")
    advise_parser.add_argument("dice", nargs="*", metavar="DICE", help="such as 336661; none at a turn's start")
    advise_parser.add_argument(
        "--rolls-left", type=int, metavar="N", help="saved ones included (default: 2, or 3 with no dice)"
    )
    advise_parser.add_argument(
        "--filled", nargs="+", action="extend", metavar="ROW=POINTS", help="such as fours=16,chance=22"
    )
    advise_parser.add_argument("--rules", default=argparse.SUPPRESS, metavar="TEXT", help=_RULES_HELP)
    advise_parser.add_argument("--explain", action="store_true", help="say what the best moves' points are made of")
    advise_parser.add_argument("--json", action="store_true", help="as JSON; alone, answer each line of standard input")
    simulate_parser = subparsers.add_parser("simulate", help="let a bot play many games, with no window")
    simulate_parser.add_argument("--bot", type=_normalize_choice, choices=BOT_LEVELS, required=True)
    simulate_parser.add_argument("--games", type=_parse_game_count, metavar="N", required=True)
    simulate_parser.add_argument(
        "--rules", type=_parse_rules, default=argparse.SUPPRESS, metavar="TEXT", help=_RULES_HELP
    )
    simulate_parser.add_argument(
        "--seed", type=_parse_seed, default=argparse.SUPPRESS, metavar="N", help="to repeat a run"
    )
    simulate_parser.add_argument("--json", action="store_true", help="as JSON")
    benchmark_parser = subparsers.add_parser("benchmark", help="measure the game's speed on this machine")
    benchmark_parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help="start, play, levels, first_throw, light, rest, throws, coach, records, history or phones",
    )
    benchmark_parser.add_argument("--json", action="store_true", help="as JSON")
    return parser


def _normalize_choice(choice_text: str) -> str:
    return choice_text.strip().lower().replace("_", "-")


def _parse_rules(rules_text: str) -> Ruleset:
    from maxiyatzy.cli.input_parsing import parse_rules_argument

    try:
        return parse_rules_argument(rules_text)
    except MalformedError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parse_head_starts(parser: argparse.ArgumentParser, options: argparse.Namespace) -> tuple[tuple[int, int], ...]:
    from maxiyatzy.cli.input_parsing import parse_head_starts

    try:
        return parse_head_starts(options.head_start, options.players)
    except MalformedError as error:
        parser.error(f"argument --head-start: {error}")


def _parse_players(players_text: str) -> tuple[Player, ...]:
    from maxiyatzy.cli.input_parsing import parse_players

    try:
        return parse_players(players_text)
    except MalformedError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parse_daily_date(date_text: str) -> date:
    date_match = re.fullmatch(r"([0-9]{4})[-./ ]([0-9]{1,2})[-./ ]([0-9]{1,2})", date_text.strip())
    try:
        parsed_date = date(*map(int, date_match.groups())) if date_match else date.fromisoformat(date_text.strip())
    except ValueError:
        raise argparse.ArgumentTypeError(f"{date_text[:40]!r} is no date such as 2026-12-24") from None
    if not 0 <= (date.today() - parsed_date).days < MAX_DAILY_AGE_DAYS:
        raise argparse.ArgumentTypeError(f"{parsed_date} isn't today or one of the ten years before it")
    return parsed_date


def _parse_path(path_text: str) -> Path:
    if not path_text.strip():
        raise argparse.ArgumentTypeError("the name is empty")
    try:
        return Path(path_text).expanduser()
    except RuntimeError:
        raise argparse.ArgumentTypeError(f"there is no home folder for {path_text!r}") from None


def _parse_challenge(challenge_text: str) -> tuple[Challenge, ...]:
    try:
        return challenge_token.decode_all_challenges(challenge_text)
    except MalformedError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parse_endpoint(endpoint_text: str) -> "Endpoint":
    from maxiyatzy.webapp.phone.addresses import parse_endpoint

    try:
        return parse_endpoint(endpoint_text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parse_integer(integer_text: str, minimum: int, maximum: int) -> int:
    digits = re.sub(r"[\s_]|,(?=[0-9]{3}(?![0-9]))", "", integer_text)
    if re.fullmatch(r"[0-9]{1,20}", digits) and minimum <= int(digits) <= maximum:
        return int(digits)
    raise argparse.ArgumentTypeError(f"{integer_text[:40]!r} is not a whole number from {minimum} to {maximum}")


def _parse_seed(seed_text: str) -> int:
    return _parse_integer(seed_text, 0, 2**SEED_BITS - 1)


def _parse_game_count(game_count_text: str) -> int:
    return _parse_integer(game_count_text, 1, _MAX_GAMES)


def _parse_directory(directory_text: str) -> Path:
    if not directory_text.strip():
        raise argparse.ArgumentTypeError("the folder's name is empty")
    return _parse_path(directory_text).absolute()


def _parse_language(language_text: str) -> str:
    if language := i18n.match_language(language_text):
        return language
    raise argparse.ArgumentTypeError(f"{language_text!r} is not one of {', '.join(i18n.LANGUAGES)}")


def _parse_window_size(size_text: str) -> tuple[int, int]:
    size_match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×*,]\s*([0-9]{1,9})\s*", size_text)
    if not size_match:
        raise argparse.ArgumentTypeError(f"{size_text[:40]!r} is not a size such as 1280x720")
    width, height = int(size_match[1]), int(size_match[2])
    if not _MIN_WINDOW_SIDE <= min(width, height) <= max(width, height) <= _MAX_WINDOW_SIDE:
        raise argparse.ArgumentTypeError(
            f"each side must be from {_MIN_WINDOW_SIDE} to {_MAX_WINDOW_SIDE} pixels, not {size_text.strip()}"
        )
    return width, height
