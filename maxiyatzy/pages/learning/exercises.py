"""Pages for trying moves in a position: comparing a move with the solver's, and solving puzzles."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace

from maxiyatzy.coaching.puzzles import Puzzle
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.pages.components import position
from maxiyatzy.pages.components.position import PositionRoute
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, ReplaceRoute, ScrollTo, bind_effect
from maxiyatzy.pages.core.builders import build_button_group, build_note, build_primary_button, build_task_item
from maxiyatzy.pages.core.nodes import Action, Button, Node, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.advice import Advice
from maxiyatzy.solver.choices import Choice, KeepFaces
from maxiyatzy.text import advice_text, player_text


@dataclass(frozen=True, kw_only=True)
class MoveSandboxRoute(PositionRoute):
    """Base of pages on which the user selects a move in a position without affecting any game."""

    selected_move: Choice | None = None
    keep_mask_override: tuple[bool, ...] = ()  # empty until a die has been toggled

    @property
    def compares_immediately(self) -> bool:
        """Whether toggling a die immediately selects the kept dice as the move."""
        return True

    @property
    def keep_mask(self) -> tuple[bool, ...]:
        return self.keep_mask_override or position.get_keep_mask(self.state, self.selected_move)

    @property
    def keep_move(self) -> KeepFaces | None:
        """The move that keeps the dice in `keep_mask`, or None if that roll is illegal."""
        is_legal = self.state.get_legal_moves().find_roll_violation(self.keep_mask) is None
        return KeepFaces.from_keep_mask(tuple(sorted(self.state.dice)), self.keep_mask) if is_legal else None

    def build_toggle_keep_action(self, die_index: int) -> Action:
        toggled_route = replace(
            self,
            keep_mask_override=tuple(is_kept != (index == die_index) for index, is_kept in enumerate(self.keep_mask)),
        )
        return ReplaceRoute(
            replace(toggled_route, selected_move=toggled_route.keep_move)
            if self.compares_immediately
            else toggled_route
        )

    def build_select_action(self, move: Choice | None) -> Action:
        return ReplaceRoute(replace(self, selected_move=move, keep_mask_override=())), ScrollTo()

    def build_sandbox_page(
        self, title: str, commentary: Sequence[Text], best_move: Choice | None, footer: tuple[Node, ...] = ()
    ) -> Page:
        position_nodes = position.build_position_nodes(
            self.state,
            commentary,
            self.keep_mask,
            self.selected_move,
            best_move,
            self.build_toggle_keep_action,
            self.build_select_action,
        )
        return Page(
            title,
            (*position_nodes, Spacer(0.3)),
            footer=footer,
            initial_focus_id="die 0",
            width_ems=position.PAGE_WIDTH_EMS,
        )


@dataclass(frozen=True)
class CompareMoveRoute(MoveSandboxRoute):
    """Compares each move that the user selects in the active game's position with the solver's best move."""

    game_state: GameState
    advice: Advice

    @property
    def state(self) -> GameState:
        return self.game_state

    def build_page(self, context: PageContext) -> Page:
        instructions = _("Keep dice or press a row, to compare your own move.")
        instruction_nodes = () if self.selected_move else (Text(instructions, is_small=True, is_bold=True),)
        commentary = [
            *position.build_move_feedback(self.advice, self.selected_move),
            *instruction_nodes,
            *map(build_note, advice_text.format_advice_details(self.advice)),
        ]
        return self.build_sandbox_page(_("Why not mine?"), commentary, self.advice.best_choice)


@dataclass(frozen=True)
class Exercise:
    """A puzzle with the texts shown before and after it is answered."""

    puzzle: Puzzle
    title: str
    introduction: str = ""
    takeaway: str = ""
    daily_puzzle_keys: tuple[str, ...] = ()  # keys of all the day's puzzles; if set, a score is shown at the end


@dataclass(frozen=True)
class QuizRoute(MoveSandboxRoute):
    """Presents exercises in sequence. Each can be retried, but only the first attempt is saved."""

    exercises: tuple[Exercise, ...]  # the current exercise, followed by the remaining ones
    player: Player
    is_answered: bool = False

    @property
    def state(self) -> GameState:
        return self.exercises[0].puzzle.state

    @property
    def compares_immediately(self) -> bool:
        return self.is_answered

    def build_select_action(self, move: Choice | None) -> Action:
        reveal_action = (
            ReplaceRoute(replace(self, selected_move=move, keep_mask_override=(), is_answered=True)),
            ScrollTo(),
        )
        return reveal_action if self.is_answered else (bind_effect(self._record_answer, move), reveal_action)

    def build_page(self, context: PageContext) -> Page:
        exercise, *remaining_exercises = self.exercises
        with suppress(ResultPendingError):
            advice = context.query_cache.get_task_result(context.coach.request_advice, self.state)
            if self.is_answered:
                commentary = position.build_move_feedback(advice, self.selected_move)
                commentary += [build_note(exercise.takeaway)] if exercise.takeaway else []
                commentary += (
                    [self._build_score_text(context, exercise.daily_puzzle_keys)]
                    if exercise.daily_puzzle_keys and not remaining_exercises
                    else []
                )
                next_action = (
                    (ReplaceRoute(QuizRoute(tuple(remaining_exercises), self.player)), ScrollTo())
                    if remaining_exercises
                    else GoBack()
                )
                footer = build_button_group(
                    build_primary_button("answer", next_action, _("Next") if remaining_exercises else _("Done"))
                )
                return self.build_sandbox_page(exercise.title, commentary, advice.best_choice, (footer,))
        return self._build_question_page(exercise)

    def _build_score_text(self, context: PageContext, puzzle_keys: tuple[str, ...]) -> Text:
        is_correct_by_key: dict[str, bool] = {}
        with suppress(ResultPendingError):
            is_correct_by_key = get_puzzle_answers(context, self.player)
        template = _("You got {right} of today’s {count} puzzles right.")
        return Text(
            template.format(
                right=sum(is_correct_by_key.get(key, False) for key in puzzle_keys), count=len(puzzle_keys)
            ),
            "ink",
            True,
        )

    def _build_question_page(self, exercise: Exercise) -> Page:
        state = self.state
        played_move = exercise.puzzle.played_choice
        instructions = _("Press a row, or choose dice to keep.") if state.rolls_left else _("Press a row.")
        introduction = position.format_played_move(state, played_move) if played_move else exercise.introduction
        commentary = [Text(_("What is the best move?") + " " + instructions, is_bold=True), Text(introduction)]
        keep_move = self.keep_move
        footer = build_button_group(
            Button("give up", self.build_select_action(None), _("Show me")),
            build_primary_button(
                "answer", self.build_select_action(keep_move), player_text.format_choice(keep_move, {}, state.rules)
            )
            if keep_move
            else None,
        )
        return self.build_sandbox_page(exercise.title, commentary, None, (footer,))

    def _record_answer(self, context: PageContext, move: Choice | None) -> None:
        """Save whether `move` is correct, as the first answer. A remote player can save only their own.

        `move` is None if the player pressed "Show me". That is saved as incorrect for a daily puzzle, and isn't saved
        for other puzzles.
        """
        exercise = self.exercises[0]
        person_id = self.player.person

        def save_answer(advice_future: Future[Advice]) -> None:
            is_correct = move is not None and advice_future.result().compare_with_best(move).is_minor_loss
            context.repository.save_puzzle_answer(person_id, exercise.puzzle.key, is_correct)

        context.game.commands.mark_reviewed(exercise.puzzle.game_id)
        is_own_answer = not context.is_remote or context.front_end.sender == RemoteSender(person_id)
        if (move or exercise.daily_puzzle_keys) and person_id and is_own_answer:
            context.people.register_players([self.player])
            context.repository.add_done_callback(
                context.query_cache.submit_task(context.coach.request_advice, self.state), save_answer
            )


def build_exercise_list(
    context: PageContext, player: Player, exercises: Sequence[Exercise], detail_texts: Sequence[str], id_prefix: str
) -> tuple[Node, ...]:
    """Build a list item for each of `exercises`. Pressing one starts a quiz from that exercise."""
    is_correct_by_key = get_puzzle_answers(context, player)
    return tuple(
        build_task_item(
            exercise.title,
            detail,
            is_correct_by_key.get(exercise.puzzle.key),
            f"{id_prefix} {index}",
            OpenRoute(QuizRoute(tuple(exercises[index:]), player)),
        )
        for index, (exercise, detail) in enumerate(zip(exercises, detail_texts, strict=True))
    )


def get_puzzle_answers(context: PageContext, player: Player) -> dict[str, bool]:
    try:
        return context.history.get_puzzle_answers(player.person)
    except StorageError:  # the exercises work without the saved answers
        return {}


def build_compare_move_route(snapshot: GameSnapshot, advice: Advice, selected_row_id: str = "") -> CompareMoveRoute:
    """Build the route that compares the player's move in `snapshot` with `advice`.

    It preselects the move that awaits confirmation, or else `selected_row_id`, or else the kept dice.
    """
    state = snapshot.state
    selected_move: Choice | None = None
    if snapshot.pending_confirmation:
        selected_move = snapshot.pending_confirmation.choice
    elif selected_row_id in state.get_legal_moves().row_scores:
        selected_move = Score(selected_row_id)
    elif any(snapshot.kept) and snapshot.can_throw:
        selected_move = KeepFaces.from_keep_mask(state.dice, snapshot.kept)
    return CompareMoveRoute(state, advice, selected_move=selected_move)
