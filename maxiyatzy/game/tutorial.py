"""The three-turn tutorial: scripted dice and the single move allowed after each roll."""

from maxiyatzy.game.commands import CancelGrab, Command, GrabDice, PlayAgain, ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.rules.catalog import MAXI
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.rules.moves import Roll, Score
from maxiyatzy.rules.rows import Dice
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.choices import Choice, KeepFaces

_FIVE_SIXES = KeepFaces((6,) * 5)
# For each turn, the faces of each roll and the choice expected after it.
_SCRIPT: tuple[tuple[tuple[Dice, Choice], ...], ...] = (
    (((2, 4, 1, 6, 3, 5), Score("full_straight")),),
    (((5, 1, 5, 2, 5, 4), KeepFaces((5, 5, 5))), ((3, 5, 6), Score("fives"))),
    (((6, 6, 2, 6, 6, 6), _FIVE_SIXES), ((3,), _FIVE_SIXES), ((1,), _FIVE_SIXES), ((6,), Score("maxi_yatzy"))),
)
TURN_COUNT = len(_SCRIPT)


class ScriptedDice:
    """A dice source that returns the scripted faces. The throws are animated exactly as seeded ones are."""

    def generate_roll(self, log: GameLog, keep_mask: tuple[bool, ...]) -> Roll:
        faces, _choice = _SCRIPT[log.state.turn][log.state.rolls_made]
        return Roll(keep_mask, faces)


def build_tutorial_setup(player: Player) -> GameSetup:
    return GameSetup(MAXI, (player,), seed=0, is_guided=True)


def is_tutorial_complete(state: GameState) -> bool:
    return state.turn == TURN_COUNT


def get_expected_choice(state: GameState) -> Choice:
    _faces, choice = _SCRIPT[state.turn][state.rolls_made - 1]
    return choice


def is_command_allowed(command: Command, snapshot: GameSnapshot) -> bool:
    """Return whether the tutorial script allows `command` in `snapshot`.

    Before a turn's first roll, only the command's type is checked.
    """
    state = snapshot.state
    if state.dice and isinstance(command, ScoreRow):
        return Score(command.row) == get_expected_choice(state)
    if state.dice and isinstance(command, GrabDice | ThrowDice):
        return KeepFaces.from_keep_mask(state.dice, snapshot.kept) == get_expected_choice(state)
    return isinstance(command, GrabDice | ThrowDice | CancelGrab | ToggleKeep | ScoreRow | PlayAgain)
